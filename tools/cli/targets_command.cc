// `gputwin targets`.

#include <set>

#include "src/base/text.h"
#include "src/report/targets_report.h"
#include "tools/cli/commands.h"
#include "tools/cli/list_flags.h"
#include "tools/cli/machine_option.h"

namespace gputwin {
namespace {

constexpr Flag kTargetsFlags[] = {
    {"exact", "",
     "print each GPU's own target, even where one "
     "target would cover several GPUs"},
    kOnlyFlag,
    kFormatFlag,
    kJsonFlag};

absl::StatusOr<std::string> TextOf(const Cover& cover,
                                   const Invocation& invocation) {
  if (invocation.Has("json")) return CoverJson(cover);
  if (!invocation.Has("format")) return CoverText(cover);
  std::vector<ListedTarget> targets;
  for (const auto& [vendor, names] : cover) {
    for (const std::string& name : names) targets.push_back({vendor, name});
  }
  return FormatTargets(targets, invocation.Chosen(kFormatFlag));
}

absl::StatusOr<int> RunTargets(Invocation& invocation) {
  const bool is_json = invocation.Has("json");
  if (!MachineName(invocation)) {
    for (const char* flag : {"exact", "only", "format"}) {
      if (invocation.Has(flag)) {
        return absl::InvalidArgumentError(
            Cat("--", flag,
                " applies to the targets of machines; name at least one with "
                "--machine"));
      }
    }
    invocation.Print(is_json ? TargetTableJson()
                             : TargetTableText(invocation.UsesColour()));
    return kExitYes;
  }
  const std::optional<Vendor> only = invocation.Chosen(kOnlyFlag);
  const bool is_exact = invocation.Has("exact");
  std::set<ListedTarget> targets;
  bool has_unnamed_gpu = false;
  absl::Status surveyed = SurveyMachines(
      invocation,
      [&](const std::string&, const Host&, const Inventory& inventory) {
        for (const Device& gpu : inventory.devices) {
          if (only.value_or(gpu.vendor) != gpu.vendor) continue;
          const std::vector<ListedTarget> own =
              ListTargets({&gpu, 1}, {.features = !is_exact});
          targets.insert(own.begin(), own.end());
          has_unnamed_gpu |= own.empty();
        }
        return std::vector<std::string>();
      });
  if (!surveyed.ok()) return surveyed;
  const std::vector<ListedTarget> listed(targets.begin(), targets.end());
  const Cover cover = is_exact ? ExactCoverOf(listed) : CoverOf(listed);
  const absl::StatusOr<std::string> text = TextOf(cover, invocation);
  if (!text.ok()) return text.status();
  invocation.Print(*text);
  if (text->empty() && !cover.empty()) {
    invocation.Say(Cat("no GPU here has a target that --format=",
                       *invocation.Value("format"), " can express"));
  }
  if (has_unnamed_gpu) return kExitUnnamedGpu;
  return cover.empty() || text->empty() ? kExitNo : kExitYes;
}

constexpr Example kTargetsExamples[] = {
    {"", "List every known target."},
    {"--machine=a100 --machine=rtx3090 --machine=h100",
     "Print what to compile for, so that a program runs on all three."},
    {"--machine=captures --only=nvptx --format=cmake",
     "Print CMAKE_CUDA_ARCHITECTURES for a cluster, from a folder with a "
     "capture of each node."},
};

constexpr ExitStatus kTargetsStatuses[] = {
    {"0", "The table was printed, or a list of targets for the machines."},
    {"1",
     "The machines have no GPU that the options allow, or --format cannot "
     "express any of the targets."},
    {"2", "An option is wrong, or a machine's recording cannot be read."},
    {"3", "The target of some GPU is not known, so the list may not cover it."},
};

}  // namespace

constexpr Command kTargetsCommand{
    .name = "targets",
    .summary =
        "List the known targets, or the fewest that cover some machines.",
    .manual = {"Without a machine, this prints a table of every compiler "
               "target that gputwin knows. With one or more machines, it "
               "prints the shortest list of targets whose code runs on all "
               "their GPUs, on one line for each vendor.",
               kTargetsExamples, kTargetsStatuses},
    .flags = kTargetsFlags,
    .run = RunTargets,
    .takes_several_machines = true};

}  // namespace gputwin
