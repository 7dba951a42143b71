// Facts that NVIDIA's libraries give in parts, and gputwin shows only whole.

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
// With kPciDeviceId, of the card's ids.
inline constexpr Key<uint64_t> kPciVendorId{"pci.vendor_id"};
inline constexpr Key<uint64_t> kPciSubsystemIds{"pci.subsystem_ids"};

}  // namespace gputwin::fact

#endif  // GPUTWIN_SRC_ABI_PARTS_H_
