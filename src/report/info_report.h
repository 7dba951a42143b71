// The views of `gputwin info`. Each is empty for a machine with no GPU.

#ifndef GPUTWIN_SRC_REPORT_INFO_REPORT_H_
#define GPUTWIN_SRC_REPORT_INFO_REPORT_H_

#include <string>

#include "src/inventory/inventory.h"

namespace gputwin {

// One line for each device. An unknown value is "?", an inferred one has "*".
std::string DeviceTable(const Inventory& inventory, bool colour);

// Every fact of the machine, its runtimes and its devices, with its source.
std::string AllFacts(const Inventory& inventory, bool colour);

// For each device its NUMA node and its links, grouped by their kind.
std::string Topology(const Inventory& inventory, bool colour);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_INFO_REPORT_H_
