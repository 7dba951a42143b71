#ifndef GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_TOPOLOGY_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_TOPOLOGY_H_

#include <vector>

#include "src/capture/text/lines.h"
#include "src/capture/text/nvidia_gpus.h"

namespace gputwin {

// Adds the matrix of `nvidia-smi topo -m`, if the lines hold one with a row for
// each of the GPUs. If there are no GPUs yet, it gives them.
void ReadNvidiaTopology(Lines lines, std::vector<NvidiaGpu>& gpus,
                        Snapshot& snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_NVIDIA_TOPOLOGY_H_
