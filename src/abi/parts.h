// Facts of NVIDIA's libraries. Most are parts of one that gputwin shows whole.

#ifndef GPUTWIN_SRC_ABI_PARTS_H_
#define GPUTWIN_SRC_ABI_PARTS_H_

#include <cstdint>

#include "src/base/fact_keys.h"

namespace gputwin::fact {

// Of kTarget.
inline constexpr Key<uint64_t> kCapabilityMajor{"capability.major"};
inline constexpr Key<uint64_t> kCapabilityMinor{"capability.minor"};
// Of kPciAddress.
inline constexpr Key<uint64_t> kPciDomain{"pci.domain"};
inline constexpr Key<uint64_t> kPciBus{"pci.bus"};
inline constexpr Key<uint64_t> kPciSlot{"pci.slot"};
// Of a GPU's links. The number of an NVLink follows each of the first three,
// and that of another GPU the last.
inline constexpr Key<bool> kNvlinkActive{"nvml.nvlink_active"};
inline constexpr Key<std::string> kNvlinkEndType{"nvml.nvlink_end_type"};
inline constexpr Key<std::string> kNvlinkEnd{"nvml.nvlink_end"};
inline constexpr Key<std::string> kPciPath{"nvml.pci_path"};
// With kPciDeviceId, of the card's ids.
inline constexpr Key<uint64_t> kPciVendorId{"pci.vendor_id"};
inline constexpr Key<uint64_t> kPciSubsystemIds{"pci.subsystem_ids"};

// These are shown as they are.
inline constexpr Key<uint64_t> kNvlinks{"nvml.nvlinks"};  // The active ones.
inline constexpr Key<uint64_t> kNvlinkSpeed{"nvml.nvlink_mb_per_s"};
inline constexpr Key<uint64_t> kReservedBytes{"nvml.reserved_bytes"};
inline constexpr Key<std::string> kNumaAffinity{"nvml.numa_affinity"};
inline constexpr Key<uint64_t> kNvmlIndex{"nvml.index"};

// Of a MIG instance, after its prefix; see abi::InstancePrefix.
inline constexpr Key<uint64_t> kInstanceId{"gpu_instance"};
inline constexpr Key<uint64_t> kInstanceMemoryMib{"memory_mib"};

}  // namespace gputwin::fact

#endif  // GPUTWIN_SRC_ABI_PARTS_H_
