// The format's words for the values of a snapshot's enumerations, in order.

#ifndef GPUTWIN_SRC_CAPTURE_FORMAT_NAMES_H_
#define GPUTWIN_SRC_CAPTURE_FORMAT_NAMES_H_

#include <string_view>

namespace gputwin {

inline constexpr std::string_view kFileKindNames[] = {"file", "directory",
                                                      "link", "device"};
inline constexpr std::string_view kEndingNames[] = {"returned", "crashed",
                                                    "hung", "exited"};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_FORMAT_NAMES_H_
