// Writes a machine in a few lines:
//
//   const Snapshot machine = MachineBuilder()
//                                .AddGpu("mi300x", {.count = 8})
//                                .AddGpu("sm_90")
//                                .SetVariable("HIP_VISIBLE_DEVICES", "2,0")
//                                .Build();
//
// Each GPU appears alike in every view that its vendor has: PCI, KFD, HIP and
// HSA; PCI, CUDA and NVML; PCI and Level Zero. The machine is healthy, and
// marked as modelled. Change the snapshot, or use faults.h, to break it.

#ifndef GPUTWIN_FAKES_MACHINE_BUILDER_H_
#define GPUTWIN_FAKES_MACHINE_BUILDER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "src/snapshot/snapshot.h"

namespace gputwin {

struct GpuOptions {
  int count = 1;
  // AMD: the compute partitions of each card.
  int partitions = 1;
  // AMD: a scheduler or a container keeps it from this process.
  bool denied_by_cgroup = false;
  // NVIDIA: it is in MIG mode, and CUDA gets one instance with half of it.
  bool mig = false;
};

enum class System { kLinux, kWsl, kWindows };

// Which property entry points the HIP runtime has, and which layouts they fill.
enum class HipRuntime {
  kHip5,  // Only the unversioned one, with the old layout.
  kHip6,  // R0600, and the old layout from R0000 and the unversioned one.
  kHip7,  // The same under the next soname.
  // As kHip6, but the unversioned one fills the new layout, which breaks
  // callers that expect the old.
  kHip6NewLayoutEverywhere,
};

// An unknown name, or an option of another vendor's GPUs, is a mistake in the
// caller's code, and aborts with a message.
class MachineBuilder {
 public:
  // `name` is a product in fakes/machines ("mi300x", "rtx4090") or
  // a target ("gfx90a", "sm_90", "bmg_g21").
  MachineBuilder& AddGpu(std::string_view name, const GpuOptions& options = {});
  MachineBuilder& SetSystem(System system);
  MachineBuilder& SetHipRuntime(HipRuntime runtime);
  MachineBuilder& SetVariable(std::string name, std::string value);
  // `id` is "hip", "hsa", "cuda", "nvml" or "level_zero".
  MachineBuilder& WithoutLibrary(std::string id);

  Snapshot Build() const;

 private:
  std::vector<std::pair<std::string, GpuOptions>> gpus_;
  System system_ = System::kLinux;
  HipRuntime hip_runtime_ = HipRuntime::kHip6;
  StringMap<std::string> variables_;
  std::vector<std::string> removed_libraries_;
};

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_MACHINE_BUILDER_H_
