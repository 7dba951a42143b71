// `gputwin targets`.

#include "src/report/targets_report.h"
#include "tools/cli/commands.h"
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
  std::vector<ListedTarget> targets;
  bool has_unnamed_gpu = false;
  absl::Status surveyed = SurveyMachines(
      invocation,
      [&](const std::string&, const Host&, const Inventory& inventory) {
        const std::vector<ListedTarget> own =
            ListTargets(inventory.devices, {.features = true});
        targets.insert(targets.end(), own.begin(), own.end());
        has_unnamed_gpu |= own.size() < inventory.devices.size();
      });
  if (!surveyed.ok()) return surveyed;
  const Cover cover = CoverOf(targets);
  invocation.Print(is_json ? CoverJson(cover) : CoverText(cover));
  if (has_unnamed_gpu) return kExitUnnamedGpu;
  return cover.empty() ? kExitNo : kExitYes;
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
