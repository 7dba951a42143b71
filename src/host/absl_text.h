// Debian builds abseil with a string_view of its own, which does not convert to
// or from the standard one.

#ifndef GPUTWIN_SRC_HOST_ABSL_TEXT_H_
#define GPUTWIN_SRC_HOST_ABSL_TEXT_H_

#include <string_view>

#include "absl/strings/string_view.h"

namespace gputwin {

inline absl::string_view Absl(std::string_view text) {
  return {text.data(), text.size()};
}
inline std::string_view Std(absl::string_view text) {
  return {text.data(), text.size()};
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_ABSL_TEXT_H_
