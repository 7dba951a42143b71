// rocminfo, rocm_agent_enumerator and llvm-offload-device-info. They keep the
// originals' exit statuses.

#include "src/backends/target_list.h"
#include "src/base/text.h"
#include "src/host/errors.h"
#include "src/inventory/platform.h"
#include "src/inventory/program_view.h"
#include "src/report/json_report.h"
#include "src/report/offload_info.h"
#include "src/report/rocminfo.h"
#include "src/report/target_list.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_option.h"

namespace gputwin {
namespace {

constexpr Flag kJsonOnly[] = {kJsonFlag};

absl::StatusOr<int> RunRocminfo(Invocation& invocation) {
  const auto host = OpenMachine(invocation);
  if (!host.ok()) return host.status();
  Inventory inventory = HsaView(**host, invocation.timeout());
  inventory.platform = ReadPlatform(**host, inventory.findings);
  invocation.SayProblems(inventory.findings);
  invocation.SayGaps(inventory.provenance.gaps);
  // The original colours its status lines even in a pipe.
  const bool colour = !invocation.system().environment().Get("NO_COLOR");
  const bool failed =
      inventory.Source(source::kHsa)->Find(code::kRuntimeError) != nullptr;
  const RocminfoReport report = Rocminfo(
      inventory,
      failed ? (*host)->files().CheckOpen("/dev/kfd") : absl::OkStatus(),
      colour);
  invocation.Print(invocation.Has("json") ? InfoJson(inventory) : report.text);
  return report.exit_status;
}

absl::StatusOr<int> RunOffloadDeviceInfo(Invocation& invocation) {
  const auto host = OpenMachine(invocation);
  if (!host.ok()) return host.status();
  const Inventory inventory = OffloadView(**host, invocation.timeout());
  invocation.SayProblems(inventory.findings);
  invocation.SayGaps(inventory.provenance.gaps);
  invocation.Print(invocation.Has("json") ? InfoJson(inventory)
                                          : OffloadDeviceInfo(inventory));
  return kExitYes;
}

constexpr Flag kEnumeratorFlags[] = {
    {"name", "", "add each GPU's features, and use no target list"},
    {"t", "TYPE", "accepted for CMake; only GPUs are ever listed"},
    kJsonFlag,
};

// Where a target list may lie, if ROCM_TARGET_LST names none.
std::vector<std::string> DefaultLists(const Invocation& invocation) {
  if (MachineName(invocation)) return {"/opt/rocm/bin/target.lst"};
  std::vector<std::string> paths;
  for (const absl::StatusOr<std::string>& program :
       {InvokedPath(), ExecutablePath()}) {
    if (program.ok()) paths.push_back(Cat(DirName(*program), "/target.lst"));
  }
  return paths;
}

Inventory ReadTargetList(const Invocation& invocation, const Host& host) {
  const std::optional<std::string> named =
      host.environment().Get("ROCM_TARGET_LST");
  if (named == "") return {};
  for (const std::string& path :
       named ? std::vector{*named} : DefaultLists(invocation)) {
    const absl::StatusOr<std::string> text = host.files().Read(path);
    if (text.ok()) {
      ProbeResult list = ParseTargetList(*text, path);
      return {std::move(list.devices), std::move(list.findings)};
    }
    if (named ||
        !(absl::IsNotFound(text.status()) || IsNotRecorded(text.status()))) {
      return {.findings = {{code::kTargetListUnreadable, path,
                            std::string(text.status().message())}}};
    }
  }
  return {};
}

absl::StatusOr<int> RunEnumerator(Invocation& invocation) {
  const auto host = OpenMachine(invocation);
  if (!host.ok()) return host.status();
  const bool features = invocation.Has("name");
  Inventory inventory = features ? HsaView(**host, invocation.timeout())
                                 : ReadTargetList(invocation, **host);
  if (!features && inventory.devices.empty()) {
    invocation.SayProblems(inventory.findings);
    inventory = EnumeratorView(**host, invocation.timeout());
  }
  invocation.SayProblems(inventory.findings);
  for (const std::string& note : InferenceNotes(inventory))
    invocation.Say(note);
  const std::vector<ListedTarget> targets =
      ListTargets(inventory.devices, {.features = features});
  invocation.Print(invocation.Has("json")
                       ? ArchJson(inventory, targets, false, {})
                       : *FormatTargets(targets, ListFormat::kLines));
  return kExitYes;  // CMake needs this even with no GPU.
}

}  // namespace

constexpr Command kRocminfoCommand{
    .name = "rocminfo",
    .summary =
        "Describe the HSA system and its agents, as AMD's rocminfo does.",
    .flags = kJsonOnly,
    .run = RunRocminfo,
    .lenient = true};

constexpr Command kEnumeratorCommand{
    .name = "rocm_agent_enumerator",
    .summary =
        "Print the target of each AMD GPU, from the first of: the file "
        "$ROCM_TARGET_LST, target.lst beside this "
        "program, KFD, the PCI ids and the HSA runtime.",
    .flags = kEnumeratorFlags,
    .run = RunEnumerator,
    .lenient = true};

constexpr Command kOffloadDeviceInfoCommand{
    .name = "llvm-offload-device-info",
    .summary = "Describe each offload device, as LLVM's tool does.",
    .flags = kJsonOnly,
    .run = RunOffloadDeviceInfo,
    .lenient = true};

}  // namespace gputwin
