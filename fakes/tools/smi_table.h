// The table that nvidia-smi prints when it is given no option.

#ifndef GPUTWIN_FAKES_TOOLS_SMI_TABLE_H_
#define GPUTWIN_FAKES_TOOLS_SMI_TABLE_H_

#include <span>
#include <string>

#include "fakes/tools/smi_device.h"

namespace gputwin {

// With the boxes for MIG instances and processes, in the layout of the driver's
// branch.
std::string SmiTable(const SmiDriver& driver, std::span<const SmiDevice> gpus);

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_TOOLS_SMI_TABLE_H_
