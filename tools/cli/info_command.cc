// `gputwin info`.

#include "src/base/text.h"
#include "src/doctor/absence.h"
#include "src/inventory/inventory.h"
#include "src/report/info_report.h"
#include "src/report/json_report.h"
#include "src/report/topology_report.h"
#include "tools/cli/commands.h"
#include "tools/cli/fleet_command.h"

namespace gputwin {
namespace {

constexpr Flag kInfoFlags[] = {
    {"all", "", "show every property, and where its value comes from"},
    {"topology", "",
     "show the NVLink, xGMI, PCIe and NUMA links between the devices"},
    {"svg", "", "print only a picture of those links, as SVG"},
    {"gpu", "NUMBER", "show every property of this GPU alone; the first is 0"},
    {"readings", "",
     "show every property, and also values that change over time, such as "
     "temperatures and used memory"},
    kJsonFlag,
};

absl::StatusOr<int> RunInfo(Invocation& invocation) {
  const std::vector<NamedMachine> machines = MachinesOf(invocation);
  if (machines.size() > 1)
    return ReportOnFleet(invocation, machines, FleetView::kDevices);
  const auto host = HostFor(invocation, machines.front().source);
  if (!host.ok()) return host.status();
  const Inventory inventory =
      invocation.Has("readings") || invocation.Has("set")
          ? SurveyWithReadings(**host, invocation.timeout())
          : Survey(**host, invocation.timeout());

  std::optional<size_t> gpu;
  if (const std::optional<std::string> text = invocation.Value("gpu")) {
    gpu = DigitsValue(*text).value_or(UINT32_MAX);
    if (gpu >= inventory.devices.size()) {
      return absl::InvalidArgumentError(Cat(
          "--gpu is \"", *text, "\"; ",
          inventory.devices.empty() ? "this machine has no GPU"
                                    : Cat("expected a GPU's number, from 0 to ",
                                          inventory.devices.size() - 1)));
    }
  }
  if (invocation.Has("json")) {
    if (gpu || invocation.Has("svg")) {
      return absl::InvalidArgumentError(
          "--json cannot be combined with --gpu or --svg");
    }
    invocation.Print(InfoJson(inventory));
  } else if (invocation.Has("svg")) {
    invocation.Print(TopologySvg(inventory));
  } else {
    const bool colour = invocation.UsesColour();
    std::string text =
        gpu || invocation.Has("all") || invocation.Has("readings")
            ? AllFacts(inventory, colour, gpu)
            : DeviceTable(inventory, colour);
    if (invocation.Has("topology") && !inventory.devices.empty())
      text += "\n" + Topology(inventory, colour);
    invocation.Print(text);
  }
  invocation.SayProblems(inventory.findings);
  invocation.SayEach(inventory.provenance.gaps);
  if (!inventory.devices.empty()) return kExitYes;
  const Absence absence = ExplainAbsence(**host, inventory, {}, {});
  invocation.SayEach(absence.reasons);
  if (!machines.front().source) {
    invocation.Say(
        "if this machine should have a GPU, 'gputwin doctor' looks for the "
        "cause");
    invocation.Say(
        "'gputwin machines' lists simulated machines to try, as in 'gputwin "
        "--machine=h100'");
  }
  return absence.gpu_seems_present ? kExitUnnamedGpu : kExitNo;
}

constexpr Example kInfoExamples[] = {
    {"", "Show the GPUs of this machine."},
    {"--machine=h100:4 --topology",
     "Show four simulated H100s and the links between them."},
    {"--machine=mi300x:8 --gpu=2",
     "Show every property of one GPU, and where each value comes from."},
    {"--machine=report.txt",
     "Show the GPUs of a bug report, into which someone pasted the output of a "
     "tool such as nvidia-smi or rocminfo."},
};

constexpr ExitStatus kInfoStatuses[] = {
    {"0", "At least one GPU was found. With several machines, each has a GPU."},
    {"1", "No GPU was found. With several machines, at least one has none."},
    {"2", "An option is wrong, or the machine's recording cannot be read."},
    {"3",
     "No GPU could be listed, although there are signs of one. 'gputwin "
     "doctor' looks for the cause."},
};

}  // namespace

constexpr Command kInfoCommand{
    .name = "info",
    .summary =
        "Show the GPUs and what is known about them (the default command).",
    .manual = {"The table gives each GPU's product name, compiler target, "
               "memory, compute units (NVIDIA's multiprocessors) and PCI "
               "address, and says whether programs can use it. A value that is "
               "not known is shown as ?, and one that is inferred has a *.\n"
               "With several machines, or a folder of captures, equal machines "
               "are shown as one group.",
               kInfoExamples, kInfoStatuses},
    .flags = kInfoFlags,
    .run = RunInfo,
    .takes_several_machines = true};

}  // namespace gputwin
