#ifndef GPUTWIN_SRC_TARGET_QUOTE_H_
#define GPUTWIN_SRC_TARGET_QUOTE_H_

#include <string>
#include <string_view>

#include "absl/strings/escaping.h"

namespace gputwin {

// The start of any bytes, escaped and in quotes, for an error message.
inline std::string QuotedStart(std::string_view text) {
  return '"' + absl::CHexEscape(std::string(text.substr(0, 80))) + '"';
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_TARGET_QUOTE_H_
