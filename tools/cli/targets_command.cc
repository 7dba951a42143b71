// `gputwin targets`.

#include "src/report/targets_report.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_gpus.h"
#include "tools/cli/machine_option.h"

namespace gputwin {
namespace {

constexpr Flag kFlags[] = {kJsonFlag};

absl::StatusOr<int> RunTargets(Invocation& invocation) {
  const bool is_json = invocation.Has("json");
  if (!MachineName(invocation)) {
    invocation.Print(is_json ? TargetTableJson()
                             : TargetTableText(invocation.UsesColour()));
    return kExitYes;
  }
  const absl::StatusOr<MachineGpus> found = SurveyMachines(invocation);
  if (!found.ok()) return found.status();
  std::vector<GpuTarget> gpus;
  for (const GpuGroup& group : found->groups) gpus.push_back(group.gpu);
  invocation.Print(is_json ? CoverJson(gpus) : CoverText(gpus));
  if (found->has_unnamed_gpu) return kExitUnnamedGpu;
  return gpus.empty() ? kExitNo : kExitYes;
}

}  // namespace

constexpr Command kTargetsCommand{
    .name = "targets",
    .summary =
        "List the known targets, or the fewest that cover every --machine.",
    .flags = kFlags,
    .run = RunTargets,
    .takes_several_machines = true};

}  // namespace gputwin
