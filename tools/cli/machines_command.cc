// `gputwin machines`.

#include "fakes/built_in.h"
#include "fakes/faults.h"
#include "fakes/settings.h"
#include "fakes/situations/situations.h"
#include "src/base/text.h"
#include "src/report/json_report.h"
#include "src/report/table.h"
#include "tools/cli/commands.h"

namespace gputwin {
namespace {

constexpr Flag kMachinesFlags[] = {
    {"sources", "", "also show where each machine's figures are published"},
    {"settings", "",
     "list the properties that --set can change, in place of the machines"},
    {"faults", "",
     "list the faults that --fault can simulate, in place of the machines"},
    kJsonFlag};

// The text for people marks the situations that can strike one GPU.
template <typename Kinds>
Table KindsTable(const std::string& heading, const Kinds& kinds,
                 bool with_marks = false) {
  Table table({heading, "effect"});
  for (const auto& kind : kinds) {
    table.AddRow(
        {Cat(with_marks && CanStrikeOneGpu(kind.usage) ? "[gpuN.]" : "",
             kind.usage),
         std::string(kind.effect)});
  }
  return table;
}

Table MachinesTable(bool with_sources) {
  const auto shown = [with_sources](Table::Row row) {
    if (!with_sources) row.pop_back();
    return row;
  };
  Table table(shown({"name", "targets", "description", "figures", "source"}));
  for (const BuiltInSummary& machine : BuiltInMachines()) {
    table.AddRow(shown({machine.name, machine.targets, machine.description,
                        machine.figures, machine.source}));
  }
  return table;
}

absl::StatusOr<int> RunMachines(Invocation& invocation) {
  const std::string what = invocation.Has("faults")     ? "faults"
                           : invocation.Has("settings") ? "settings"
                                                        : "machines";
  const Table table =
      what == "faults"
          ? KindsTable("fault", FaultKinds(), !invocation.Has("json"))
      : what == "settings"
          ? KindsTable("setting", SettingKinds())
          : MachinesTable(invocation.Has("sources") || invocation.Has("json"));
  if (invocation.Has("json")) {
    invocation.Print(TableJson(what.c_str(), table));
    return kExitYes;
  }
  invocation.Print(table.Render(invocation.UsesColour()));
  if (what == "faults") {
    invocation.Print(
        "\nA fault marked [gpuN.] can be limited to one GPU, as in "
        "gpu1.gpu-off-bus.\nThe faults below driver-too-old are named after "
        "the code that 'gputwin doctor'\nreports for them.\n");
  }
  if (what == "settings") {
    invocation.Print(
        "\nTo change only one GPU, put gpuN. before the key, as in "
        "gpu1.temperature=90.\n");
  }
  if (what == "machines") {
    invocation.Print(
        "\nNAME:COUNT sets the number of GPUs, and + joins machines, as in "
        "rtx3090:2+a100.\n"
        "A target, such as gfx942 or sm_90, also names a machine.\n--sources "
        "shows where each machine's figures come from.\n");
  }
  return kExitYes;
}

constexpr Example kMachinesExamples[] = {
    {"", "List the built-in machines."},
    {"--faults", "List the ways in which --fault can break a machine."},
    {"--settings", "List the properties that --set can change."},
};

constexpr ExitStatus kMachinesStatuses[] = {
    {"0", "The list was printed."},
    {"2", "An option is wrong."},
};

}  // namespace

constexpr Command kMachinesCommand{
    .name = "machines",
    .summary =
        "List the built-in simulated machines, and the ways to change them.",
    .manual = {"Give a machine's name to 'gputwin run', or to another command "
               "as --machine=NAME. The column \"figures\" says whether its "
               "values were recorded on real hardware, or modelled from "
               "published specifications.",
               kMachinesExamples, kMachinesStatuses},
    .flags = kMachinesFlags,
    .run = RunMachines,
    .looks_at_machine = false};

}  // namespace gputwin
