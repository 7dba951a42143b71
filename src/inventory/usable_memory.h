#ifndef GPUTWIN_SRC_INVENTORY_USABLE_MEMORY_H_
#define GPUTWIN_SRC_INVENTORY_USABLE_MEMORY_H_

#include <vector>

#include "src/device/device.h"

namespace gputwin {

// The facts of each MIG instance, without their prefix.
std::vector<Facts> InstancesOf(const Device& device);

// Sets fact::kUsableMemoryBytes, if the merged facts tell it.
void SetUsableMemory(Device& device);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_USABLE_MEMORY_H_
