// `gputwin doctor`.

#include "src/base/text.h"
#include "src/doctor/doctor.h"
#include "src/report/doctor_report.h"
#include "src/report/json_report.h"
#include "tools/cli/binary_files.h"
#include "tools/cli/commands.h"
#include "tools/cli/help.h"
#include "tools/cli/machine_option.h"

namespace gputwin {
namespace {

constexpr Flag kFlags[] = {
    {"markdown", "", "print Markdown, to paste into a bug report"}, kJsonFlag};

// $ORIGIN is the folder of the file itself, not of a link to it.
std::string RealFolder(std::string path) {
  for (int links = 0; links < 40; ++links) {
    const absl::StatusOr<std::string> target = LocalFiles().ReadLink(path);
    if (!target.ok()) break;
    path = target->starts_with('/') || !Contains(path, "/")
               ? *target
               : Cat(DirName(path), "/", *target);
  }
  return Contains(path, "/") ? std::string(DirName(path)) : ".";
}

// Says which files cannot be read, and goes on.
std::vector<Binary> ReadAll(Invocation& invocation, bool& all_read) {
  std::vector<Binary> binaries;
  for (const FoundFile& found : FindFiles(invocation.operands())) {
    ReadBinaries(found, [&](CheckedFile file) {
      if (!file.units.ok()) {
        invocation.Say(
            Cat("error: ", file.Name(), ": ", file.units.status().message()));
        all_read = false;
        return;
      }
      Binary& binary =
          binaries.emplace_back(Binary{file.Name(), *std::move(file.units)});
      if (file.member) return;
      binary.folder = RealFolder(file.path);
      binary.files = &LocalFiles();
      if (const auto mapped = MapFile(file.path); mapped.ok()) {
        binary.dependencies =
            ReadDependencies((*mapped)->bytes()).value_or(Dependencies());
      }
    });
  }
  return binaries;
}

absl::StatusOr<int> RunDoctor(Invocation& invocation) {
  const auto host = OpenMachine(invocation);
  if (!host.ok()) return host.status();
  bool all_read = true;
  const std::vector<Binary> binaries = ReadAll(invocation, all_read);
  const Inventory inventory = Survey(**host, invocation.timeout());
  DoctorReport report{inventory, Diagnose(**host, inventory, binaries)};
  report.chains =
      Chains(**host, inventory, report.diagnoses, !binaries.empty());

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
  invocation.SayGaps(inventory.provenance.gaps);
  if (!all_read) return kExitBadInput;
  return report.Problems() == 0 ? kExitYes : kExitNo;
}

}  // namespace

constexpr Command kDoctorCommand{"doctor", "[FILE...]",
                                 "Say why a GPU is missing or unusable, also "
                                 "for these binaries, and how to fix it.",
                                 kFlags, RunDoctor};

}  // namespace gputwin
