// The fields that nvidia-smi prints, but that no documented function of NVML
// gives. A pasted report keeps their texts, and the stand-in for nvidia-smi
// asks the fake NVML for them as further objects of the InfoROM. A real driver
// is never asked.

#ifndef GPUTWIN_SRC_ABI_NVML_PRINTED_H_
#define GPUTWIN_SRC_ABI_NVML_PRINTED_H_

#include <string_view>

#include "src/abi/abi.h"

namespace gputwin::abi {

inline constexpr Entry<int(void*, unsigned, char*, unsigned)> kGetPrinted{
    "nvmlDeviceGetInforomVersion"};

struct Printed {
  std::string_view fact;
  unsigned object;  // Captures hold this number.
};

inline constexpr Printed kPrinted[] = {
    {"printed.gpu_part_number", 1000},
    {"printed.fru_part_number", 1001},
    {"printed.host_pcie_generation", 1002},
    {"printed.sparse_operation", 1003},
    {"printed.dram_encryption", 1004},
    {"printed.pending_dram_encryption", 1005},
    {"printed.power_smoothing", 1006},
    {"printed.inforom_check", 1007},
};

}  // namespace gputwin::abi

#endif  // GPUTWIN_SRC_ABI_NVML_PRINTED_H_
