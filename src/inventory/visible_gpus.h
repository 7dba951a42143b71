// What the environment does to a list of GPUs, worked out without asking a
// runtime.

#ifndef GPUTWIN_SRC_INVENTORY_VISIBLE_GPUS_H_
#define GPUTWIN_SRC_INVENTORY_VISIBLE_GPUS_H_

#include <optional>
#include <span>
#include <vector>

#include "src/inventory/backend_scheduler.h"
#include "src/visibility/visibility.h"

namespace gputwin {

// The host's variables that hide, reorder or rename GPUs, and HSA_XNACK.
Variables GpuVariables(const Environment& environment);

// The rules of the machine's HIP, judged by its file's name; else the newest.
visibility::Rocm RocmVersion(BackendScheduler& scheduler);

// The GPUs of KFD that ROCr would start from, and their places in its list.
struct RocrList {
  std::vector<visibility::AmdGpu> gpus;
  std::vector<size_t> positions;
  std::vector<Finding> findings;  // One for each GPU that is left out.
};

// Leaves out a GPU whose render node is denied or missing while another's is
// accessible, as in a container that was given some of the GPUs.
RocrList ListForRocr(const FileSystem& files, const ProbeResult& kfd);

enum class AmdRuntime { kHsa, kHip };

// The GPUs of `list` that a program gets, by their position in KFD's list.
std::vector<visibility::VisibleGpu> VisiblePositions(
    const Host& host, const RocrList& list, AmdRuntime runtime,
    BackendScheduler& scheduler);

// Those GPUs themselves, under the names that the program sees. Adds to `kfd` a
// finding for each that no variable hides and that is left out all the same.
std::vector<Device> VisibleDevices(const Host& host, ProbeResult& kfd,
                                   AmdRuntime runtime,
                                   BackendScheduler& scheduler);

// CUDA's list, if NVML's settles it: the GPUs are all alike, so that their
// order cannot matter; none is in MIG mode; and the variables are of a plain
// kind.
std::optional<std::vector<Device>> CudaListFromNvml(
    const ProbeResult& nvml, const Environment& environment);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_VISIBLE_GPUS_H_
