// A shared fake's dealings with the process that loaded it.

#ifndef GPUTWIN_FAKES_SHARED_PROCESS_H_
#define GPUTWIN_FAKES_SHARED_PROCESS_H_

#include <string_view>

namespace gputwin::fake {

// Lists a call, if `gputwin run --trace` asked for that.
void TraceCall(std::string_view function, std::string_view outcome);

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_PROCESS_H_
