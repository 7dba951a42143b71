// What the CUDA and NVML backends share.

#ifndef GPUTWIN_SRC_BACKENDS_NVIDIA_H_
#define GPUTWIN_SRC_BACKENDS_NVIDIA_H_

#include <string_view>

#include "src/backends/runtime_session.h"
#include "src/base/text.h"

namespace gputwin {

// Sets the target for a compute capability, or reports that it is none.
inline void SetComputeCapability(RuntimeSession& session,
                                 std::string_view function, int major,
                                 int minor, Device& gpu) {
  if (major >= 1 && major <= 99 && minor >= 0 && minor <= 9) {
    gpu.facts.Set(fact::kTarget, Cat("sm_", major, minor));
  } else {
    session.Report(
        Finding{code::kRuntimeBadAnswer, std::string(function),
                Cat(major, ".", minor, " is no compute capability")});
  }
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_NVIDIA_H_
