#ifndef GPUTWIN_SRC_INVENTORY_NVIDIA_LINKS_H_
#define GPUTWIN_SRC_INVENTORY_NVIDIA_LINKS_H_

#include <span>

#include "src/device/device.h"

namespace gputwin {

// Replaces NVML's facts about single NVLinks and PCI paths with one link to
// each other GPU, named as by `nvidia-smi topo -m`: "NV18" for 18 NVLinks, or a
// path such as "SYS". Also sets the NUMA node where NVML names one alone.
void LinkNvidiaGpus(std::span<Device> devices);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_NVIDIA_LINKS_H_
