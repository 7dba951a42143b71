// For the tests of this package.

#ifndef GPUTWIN_SRC_INVENTORY_TEST_DEVICES_H_
#define GPUTWIN_SRC_INVENTORY_TEST_DEVICES_H_

#include <string>
#include <vector>

#include "src/inventory/inventory.h"

namespace gputwin {

// Such as "gfx90a by kfd".
inline std::vector<std::string> Listed(const Inventory& inventory) {
  std::vector<std::string> lines;
  lines.reserve(inventory.devices.size());
  for (const Device& gpu : inventory.devices) {
    lines.push_back(gpu.target() + " by " +
                    gpu.facts.Find(fact::kTarget.name)->source);
  }
  return lines;
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_TEST_DEVICES_H_
