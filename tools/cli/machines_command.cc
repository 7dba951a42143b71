// `gputwin machines`.

#include "fakes/built_in.h"
#include "fakes/faults.h"
#include "src/report/json_report.h"
#include "src/report/table.h"
#include "tools/cli/commands.h"

namespace gputwin {
namespace {

constexpr Flag kFlags[] = {{"faults", "", "list the values of --fault instead"},
                           kJsonFlag};

absl::StatusOr<int> RunMachines(Invocation& invocation) {
  const bool faults = invocation.Has("faults");
  Table table(faults ? Table::Row{"fault", "effect"}
                     : Table::Row{"name", "targets", "description"});
  if (faults) {
    for (const FaultKind& kind : FaultKinds())
      table.AddRow({std::string(kind.usage), std::string(kind.effect)});
  } else {
    for (const BuiltInSummary& machine : BuiltInMachines())
      table.AddRow({machine.name, machine.targets, machine.description});
  }
  if (invocation.Has("json")) {
    invocation.Print(TableJson(faults ? "faults" : "machines", table));
  } else {
    invocation.Print(table.Render(invocation.UsesColour()));
    if (!faults) {
      invocation.Print(
          "\nAll are modelled from published specifications. NAME:COUNT sets "
          "the number of GPUs.\n");
    }
  }
  return kExitYes;
}

}  // namespace

constexpr Command kMachinesCommand{.name = "machines",
                                   .summary = "List the built-in machines.",
                                   .flags = kFlags,
                                   .run = RunMachines,
                                   .looks_at_machine = false};

}  // namespace gputwin
