#ifndef GPUTWIN_SRC_BASE_PRINTABLE_H_
#define GPUTWIN_SRC_BASE_PRINTABLE_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace gputwin {

// The length of the UTF-8 character with which `text` starts; 0 if it is none.
size_t Utf8Length(std::string_view text);

// Makes text from a machine safe to show on one line of a terminal: control
// characters and bytes that are not UTF-8 become "\xNN".
std::string Printable(std::string_view text);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BASE_PRINTABLE_H_
