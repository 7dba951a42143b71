// `gputwin diff`.

#include "src/base/text.h"
#include "src/inventory/difference.h"
#include "src/report/fleet_report.h"
#include "src/report/json_report.h"
#include "tools/cli/commands.h"
#include "tools/cli/fleet_command.h"

namespace gputwin {
namespace {

constexpr Flag kDiffFlags[] = {kJsonFlag};

absl::StatusOr<int> RunDiff(Invocation& invocation) {
  const std::vector<NamedMachine> given =
      MachinesOf(invocation, invocation.operands());
  if (given.size() > 2)
    return ReportOnFleet(invocation, given, FleetView::kDifferences);
  std::vector<std::optional<std::string>> names;
  names.reserve(2);
  for (const NamedMachine& machine : given) names.push_back(machine.source);
  if (names.size() == 1 && !invocation.operands().empty())
    names.push_back(MachineName(invocation));
  if (names.size() != 2) {
    return absl::InvalidArgumentError(
        "diff needs two or more machines, or one to compare with this machine, "
        "as in: gputwin diff a.json b.json");
  }
  std::vector<MachineSummary> machines;
  for (const std::optional<std::string>& name : names) {
    const auto host = HostFor(invocation, name);
    if (!host.ok()) return host.status();
    invocation.SayEach((*host)->provenance().gaps, name.value_or("") + ": ");
    machines.push_back(Summarise(**host, invocation.timeout()));
  }

  const Comparison comparison = Compare(machines[0], machines[1]);
  invocation.Print(invocation.Has("json")
                       ? DiffJson(comparison)
                       : DiffText(comparison, names[0].value_or(""),
                                  names[1].value_or("this machine"),
                                  invocation.UsesColour()));
  if (!comparison.not_compared.empty()) {
    invocation.Say(
        Cat("not compared, because only one of the machines records them: ",
            Join(comparison.not_compared, ", ")));
  }
  return comparison.differences.empty() ? kExitYes : kExitNo;
}

constexpr Example kDiffExamples[] = {
    {"mi210 mi210-rocm5", "Compare two simulated machines."},
    {"good.json",
     "Compare a machine that 'gputwin capture' recorded with this one."},
    {"captures",
     "Find the odd nodes of a cluster, from a folder with a capture of each "
     "node."},
};

constexpr ExitStatus kDiffStatuses[] = {
    {"0", "The machines do not differ. For two machines, nothing is printed."},
    {"1", "The machines differ."},
    {"2", "An option is wrong, or a machine's recording cannot be read."},
};

}  // namespace

constexpr Command kDiffCommand{
    .name = "diff",
    .operands = "MACHINE...",
    .summary =
        "Show how machines differ in GPUs, drivers, libraries and variables.",
    .manual = {"Each MACHINE is a capture, a dump of sysfs, a pasted text or a "
               "built-in machine. Two machines are compared in a table, and "
               "one alone is compared with this machine. What only one of them "
               "records is not a difference.\n"
               "With more machines, or a folder of captures, equal nodes are "
               "shown as one group, and each odd node gets a line that says "
               "how it differs.",
               kDiffExamples, kDiffStatuses},
    .flags = kDiffFlags,
    .run = RunDiff,
    .takes_several_machines = true};

}  // namespace gputwin
