// nvidia-smi's lists of GPUs and of the links between them.

#ifndef GPUTWIN_FAKES_TOOLS_SMI_LINKS_H_
#define GPUTWIN_FAKES_TOOLS_SMI_LINKS_H_

#include <span>
#include <string>

#include "fakes/tools/smi_device.h"

namespace gputwin {

// -L
std::string SmiList(std::span<const SmiDevice> gpus);
// nvlink -s
std::string SmiNvlinks(std::span<const SmiDevice> gpus);
// topo -m
std::string SmiTopology(std::span<const SmiDevice> gpus);

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_TOOLS_SMI_LINKS_H_
