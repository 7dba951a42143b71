// Functions of nvml.h that have no row, and that the stand-in for nvidia-smi
// calls if the library has them.

#ifndef GPUTWIN_SRC_ABI_NVML_SMI_EXTRAS_H_
#define GPUTWIN_SRC_ABI_NVML_SMI_EXTRAS_H_

#include "src/abi/nvml.h"

namespace gputwin::abi::nvml {

// clang-format off
inline constexpr Entry<int(char*, unsigned)> kSystemGetNvmlVersion{"nvmlSystemGetNVMLVersion"};
inline constexpr Entry<int(Device, unsigned*, unsigned*)> kListMemoryClocks{"nvmlDeviceGetSupportedMemoryClocks"};
inline constexpr Entry<int(Device, unsigned, unsigned*, unsigned*)> kListGraphicsClocks{"nvmlDeviceGetSupportedGraphicsClocks"};
// clang-format on

}  // namespace gputwin::abi::nvml

#endif  // GPUTWIN_SRC_ABI_NVML_SMI_EXTRAS_H_
