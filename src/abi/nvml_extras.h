// Parts of nvml.h that only the shared fake uses.

#ifndef GPUTWIN_SRC_ABI_NVML_EXTRAS_H_
#define GPUTWIN_SRC_ABI_NVML_EXTRAS_H_

#include <cstdint>

namespace gputwin::abi::nvml {

inline constexpr int kNotFound = 6;  // NVML_ERROR_NOT_FOUND

struct MemoryV2 {  // nvmlMemory_v2_t
  unsigned version;
  uint64_t total;
  uint64_t reserved;
  uint64_t free;
  uint64_t used;
};

}  // namespace gputwin::abi::nvml

#endif  // GPUTWIN_SRC_ABI_NVML_EXTRAS_H_
