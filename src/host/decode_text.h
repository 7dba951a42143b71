// The one place where the bytes of a file become text.

#ifndef GPUTWIN_SRC_HOST_DECODE_TEXT_H_
#define GPUTWIN_SRC_HOST_DECODE_TEXT_H_

#include <string>
#include <string_view>

namespace gputwin {

// Returns valid UTF-8 with "\n" for each line end and no byte order mark. It
// reads UTF-16 behind a byte order mark, as PowerShell writes it, and otherwise
// UTF-8. What is not valid becomes U+FFFD.
std::string DecodeText(std::string_view bytes);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_DECODE_TEXT_H_
