// Recognises one GPU in the lists of several backends.

#ifndef GPUTWIN_SRC_INVENTORY_MERGE_H_
#define GPUTWIN_SRC_INVENTORY_MERGE_H_

#include <optional>
#include <span>
#include <vector>

#include "src/device/device.h"

namespace gputwin {

// For each of `seen`, the position in `known` of the same GPU. No position is
// given twice. GPUs are the same by UUID and PCI address, then by either; those
// that have neither, as in pasted text, go by target and order.
std::vector<std::optional<size_t>> MatchDevices(std::span<const Device> known,
                                                std::span<const Device> seen);

// Adds what `result` says to `devices`. A fact that is there already stays,
// unless it was inferred and the new one was not. Where the two differ on what
// a GPU is, it adds a finding.
void MergeInto(std::vector<Device>& devices, const ProbeResult& result,
               std::vector<Finding>& findings);

// Gives each device a UID as OpenMP 6.0 has it: the offload plugin's name and
// the vendor's id, or else the device's number. Devices that share an id get a
// number after it.
void AssignUids(std::span<Device> devices);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_MERGE_H_
