#ifndef GPUTWIN_SRC_SNAPSHOT_USED_MEMORY_H_
#define GPUTWIN_SRC_SNAPSHOT_USED_MEMORY_H_

#include <string_view>

namespace gputwin {

// After the function that gives a GPU's memory, the key of how many bytes other
// programs use: "cuDeviceTotalMem_v2:used". It is a reading. A sweep never
// asks a compute runtime for it, since that needs a context on the GPU.
inline constexpr std::string_view kUsedPart = "used";

}  // namespace gputwin

#endif  // GPUTWIN_SRC_SNAPSHOT_USED_MEMORY_H_
