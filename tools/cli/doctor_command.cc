// `gputwin doctor`.

#include <algorithm>

#include "fakes/simulated_host.h"
#include "src/base/text.h"
#include "src/capture/recording.h"
#include "src/check/installation.h"
#include "src/doctor/doctor.h"
#include "src/report/doctor_report.h"
#include "src/report/json_report.h"
#include "tools/cli/commands.h"
#include "tools/cli/fleet_command.h"
#include "tools/cli/help.h"

namespace gputwin {
namespace {

constexpr Flag kDoctorFlags[] = {
    {"markdown", "", "print Markdown, to paste into a bug report"}, kJsonFlag};

// What the user named.
struct Operands {
  std::vector<Binary> binaries;
  // The reports, captures and dumps among them, by name. A folder has no bytes.
  StringMap<std::string> recordings;
  bool all_read = true;
};

// Says which files cannot be read, and goes on. With --machine, all are
// binaries.
void ReadOperand(const std::string& path, Invocation& invocation,
                 Operands& operands) {
  const bool may_be_machine = !invocation.Has("machine");
  const size_t binaries_before = operands.binaries.size();
  const std::vector<FoundFile> files = FindFiles({&path, 1});
  std::string refusal;
  const auto take = [&](std::string_view bytes) {
    if (!may_be_machine) return false;
    const absl::Status status = ParseRecording(bytes).status();
    if (status.ok()) operands.recordings[path] = bytes;
    refusal = Cat("; nor can it be read as a report: ", status.message());
    return status.ok();
  };
  const auto visit = [&](ScannedFile file) {
    operands.all_read &= file.status.ok();
    if (!file.set.empty()) return;
    if (file.status.ok())
      return operands.binaries.push_back(std::move(file.binary));
    invocation.Say(
        Cat("error: ", file.binary.name, ": ", file.status.message(), refusal));
  };
  const ReadOptions options{.take = take};
  Installation installation(&invocation.system(), options, visit);
  for (const FoundFile& found : files) installation.Read(found);
  installation.Finish();
  if (may_be_machine && !files.empty() && files.front().is_from_folder &&
      operands.binaries.size() == binaries_before && ReadRecording(path).ok())
    operands.recordings[path] = "";
}

// The machine that the recordings show.
absl::StatusOr<std::shared_ptr<const Host>> HostOf(
    const Invocation& invocation, const StringMap<std::string>& recordings) {
  const auto& [first, bytes] = *recordings.begin();
  const absl::StatusOr<FileInfo> info = LocalFiles().Stat(first);
  // A pipe cannot be read again.
  if (recordings.size() == 1 && first != "-" && info.ok() &&
      info->kind != FileInfo::Kind::kOther)
    return HostFor(invocation, first);
  if (invocation.Has("env") || invocation.Has("fault") ||
      invocation.Has("set") ||
      std::ranges::any_of(
          recordings, [](const auto& each) { return each.second.empty(); })) {
    return absl::InvalidArgumentError(
        "several reports, or one from a pipe, cannot be combined with a "
        "folder, --env, --fault or --set; name a single recording with "
        "--machine");
  }
  absl::StatusOr<Snapshot> snapshot = ParseRecordings(recordings);
  if (!snapshot.ok()) return snapshot.status();
  return std::make_shared<SimulatedHost>(*std::move(snapshot));
}

absl::StatusOr<int> RunDoctor(Invocation& invocation) {
  Operands operands;
  std::vector<std::string> folders;
  for (const std::string& path : invocation.operands()) {
    if (CapturesIn(path).empty()) {
      ReadOperand(path, invocation, operands);
    } else {
      folders.push_back(path);
    }
  }
  const auto& [binaries, recordings, all_read] = operands;
  const std::vector<NamedMachine> machines = MachinesOf(invocation, folders);
  if (machines.size() > 1) {
    const absl::StatusOr<int> status =
        ReportOnFleet(invocation, machines, FleetView::kProblems, binaries);
    return all_read ? status : kExitBadInput;
  }
  // A report that cannot be read is no reason to examine this machine instead.
  if (!all_read && binaries.empty() && recordings.empty() &&
      !machines.front().source)
    return kExitBadInput;
  const auto host = recordings.empty()
                        ? HostFor(invocation, machines.front().source)
                        : HostOf(invocation, recordings);
  if (!host.ok()) return host.status();
  const Inventory inventory = Survey(**host, invocation.timeout());
  const DoctorReport report = DiagnoseWithChains(**host, inventory, binaries);

  invocation.Print(invocation.Has("json") ? DoctorJson(report)
                   : invocation.Has("markdown")
                       ? DoctorMarkdown(report, VersionLine())
                       : DoctorText(report, invocation.UsesColour()));
  // What a recording has lost is no fault of the machine, so no rule tells it.
  for (const Finding& finding : inventory.findings) {
    if (finding.code == code::kNotRecorded &&
        finding.severity != Severity::kNote)
      invocation.Say(finding);
  }
  invocation.SayEach(inventory.provenance.gaps);
  if (!all_read) return kExitBadInput;
  if (report.ShowsTooLittle()) return kExitUnnamedGpu;
  return report.Problems() == 0 ? kExitYes : kExitNo;
}

constexpr Example kDoctorExamples[] = {
    {"", "Examine this machine."},
    {"report.txt", "Find the cause of the failure in a pasted bug report."},
    {"./app --machine=h100",
     "Find out what would keep a program from running on an H100."},
    {"--machine=h100 --fault=driver-too-old",
     "See the diagnosis of a simulated machine whose driver is too old."},
};

constexpr ExitStatus kDoctorStatuses[] = {
    {"0",
     "No error or warning was found. A note, such as that the machine has no "
     "GPU at all, is not a problem."},
    {"1", "At least one error or warning was found."},
    {"2", "An option is wrong, or a file cannot be read."},
    {"3",
     "The bug report or dump shows too little to tell whether there is a "
     "problem."},
};

}  // namespace

constexpr Command kDoctorCommand{
    .name = "doctor",
    .operands = "[FILE...]",
    .summary = "Say why a GPU is missing or unusable, and how to fix it.",
    .manual = {"The doctor follows each GPU from the PCI bus through the "
               "kernel driver, the permissions and the vendor's libraries to "
               "the environment variables. For each problem it prints the "
               "cause, the evidence and a fix. It changes nothing.\n"
               "A FILE can be a program or a library, which is then checked "
               "against the GPUs too. It can also be a bug report, a capture "
               "or a folder of captures, which is then examined in place of "
               "this machine. The name - stands for standard input.",
               kDoctorExamples, kDoctorStatuses},
    .flags = kDoctorFlags,
    .run = RunDoctor,
    .takes_several_machines = true};

}  // namespace gputwin
