#include "tools/cli/machine_gpus.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/inventory/inventory.h"
#include "tools/cli/machine_option.h"

namespace gputwin {
namespace {

GpuTarget TargetOf(const Device& device, const Inventory& inventory) {
  GpuTarget gpu{.vendor = device.vendor};
  if (!device.target().empty()) gpu.target = device.TargetWithFeatures();
  const ProbeResult* const cuda = inventory.Source(source::kCuda);
  if (device.vendor == Vendor::kNvidia && cuda != nullptr) {
    gpu.cuda_driver_version = cuda->system.Get(fact::kCudaVersion);
  }
  return gpu;
}

void AddMachine(Invocation& invocation, const std::string& name,
                const Inventory& inventory, MachineGpus& found) {
  const std::string subject = name.empty() ? "this machine" : name;
  invocation.SayProblems(inventory.findings);
  invocation.SayGaps(inventory.provenance.gaps, subject + ": ");
  if (inventory.devices.empty()) {
    invocation.Say(Cat(subject, ": no GPU found"));
    found.has_machine_without_gpu = true;
  }
  const auto first = std::ssize(found.groups);
  for (const Device& device : inventory.devices) {
    const GpuTarget gpu = TargetOf(device, inventory);
    const auto group = std::ranges::find(
        found.groups.begin() + first, found.groups.end(), gpu, &GpuGroup::gpu);
    if (group != found.groups.end()) {
      ++group->count;
      continue;
    }
    found.groups.push_back({gpu, name});
    if (gpu.target.empty()) {
      invocation.Say(
          Cat(subject, ": the target of ", device.Describe(), " is not known"));
      found.has_unnamed_gpu = true;
    } else if (device.facts.Find(fact::kTarget.name)->basis ==
               Basis::kInferred) {
      invocation.Say(
          Cat(subject, ": the target of ", device.Describe(), " is inferred"));
    }
  }
}

}  // namespace

absl::StatusOr<MachineGpus> SurveyMachines(Invocation& invocation) {
  const std::vector<std::string> given = invocation.Values("machine");
  std::vector<std::optional<std::string>> names(given.begin(), given.end());
  if (names.empty()) names.push_back(MachineName(invocation));
  MachineGpus found;
  for (const std::optional<std::string>& name : names) {
    const auto host = OpenMachine(invocation, name);
    if (!host.ok()) return host.status();
    AddMachine(invocation, name.value_or(""),
               Survey(**host, invocation.timeout()), found);
  }
  return found;
}

}  // namespace gputwin
