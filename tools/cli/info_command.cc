// `gputwin info`.

#include "src/doctor/absence.h"
#include "src/inventory/inventory.h"
#include "src/report/info_report.h"
#include "src/report/json_report.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_option.h"

namespace gputwin {
namespace {

constexpr Flag kFlags[] = {
    {"all", "", "show every property, with its source"},
    {"topology", "",
     "show the NVLink, xGMI, PCIe and NUMA links between the devices"},
    {"readings", "",
     "as --all, and also what changes, such as temperatures and used memory"},
    kJsonFlag,
};

absl::StatusOr<int> RunInfo(Invocation& invocation) {
  const auto host = HostFor(invocation);
  if (!host.ok()) return host.status();
  const Inventory inventory =
      invocation.Has("readings") || invocation.Has("set")
          ? SurveyWithReadings(**host, invocation.timeout())
          : Survey(**host, invocation.timeout());

  if (invocation.Has("json")) {
    invocation.Print(InfoJson(inventory));
  } else {
    const bool colour = invocation.UsesColour();
    std::string text = invocation.Has("all") || invocation.Has("readings")
                           ? AllFacts(inventory, colour)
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
  return absence.gpu_seems_present ? kExitUnnamedGpu : kExitNo;
}

}  // namespace

constexpr Command kInfoCommand{
    "info", "", "Show what is known about each GPU (the default).", kFlags,
    RunInfo};

}  // namespace gputwin
