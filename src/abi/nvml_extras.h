// Parts of nvml.h that only the simulation uses.

#ifndef GPUTWIN_SRC_ABI_NVML_EXTRAS_H_
#define GPUTWIN_SRC_ABI_NVML_EXTRAS_H_

#include <cstdint>

#include "src/abi/nvml.h"

namespace gputwin::abi::nvml {

struct ProcessInfo {  // nvmlProcessInfo_t
  unsigned pid;
  uint64_t usedGpuMemory;
  unsigned gpuInstanceId;
  unsigned computeInstanceId;
};

// clang-format off
inline constexpr Entry<int(Device, unsigned*, ProcessInfo*)> kGetComputeProcesses{"nvmlDeviceGetComputeRunningProcesses_v3"};
inline constexpr Entry<int(unsigned, char*, unsigned)> kGetProcessName{"nvmlSystemGetProcessName"};
// clang-format on

}  // namespace gputwin::abi::nvml

#endif  // GPUTWIN_SRC_ABI_NVML_EXTRAS_H_
