// `gputwin check`.

#include <algorithm>

#include "src/base/text.h"
#include "src/report/check_report.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_option.h"
#include "tools/cli/progress.h"

namespace gputwin {
namespace {

constexpr Flag kFlags[] = {
    {"target", "LIST",
     "check for these GPUs, such as gfx90a:xnack-,sm_90, in place of a "
     "machine's"},
    {"cuda-driver", "VERSION",
     "take the NVIDIA driver to support this CUDA version, such as 12.4"},
    {"list", "", "show the images in each file, with no machine"},
    kJsonFlag,
};

absl::StatusOr<int> ParseCudaVersion(const std::string& text) {
  std::string_view rest = text;
  const std::optional<uint8_t> major =
      DigitsValue<uint8_t>(TakeField(rest, '.'));
  const std::optional<uint8_t> minor = DigitsValue<uint8_t>(rest);
  if (!major || !minor || *major > 99 || *minor > 99) {
    return absl::InvalidArgumentError(
        Cat("--cuda-driver is \"", text,
            "\"; expected a CUDA version, such as 12.4"));
  }
  return *major * 1000 + *minor * 10;
}

absl::StatusOr<MachineProfile> ParseTargetFlags(const Invocation& invocation) {
  std::vector<GpuTarget> targets;
  for (const std::string& list : invocation.Values("target")) {
    const std::vector<std::string_view> names = Split(list, ",; ");
    if (names.empty()) {
      return absl::InvalidArgumentError(
          "--target is empty; expected a name such as gfx942 or sm_90");
    }
    for (const std::string_view name : names) {
      const absl::StatusOr<GpuTarget> gpu = ParseGpuTarget(name);
      if (!gpu.ok()) {
        return absl::InvalidArgumentError(
            Cat("--target: ", gpu.status().message()));
      }
      targets.push_back(*gpu);
    }
  }
  return ProfileOfTargets(targets);
}

// Each --machine, then the list of --target; none with --list.
absl::StatusOr<std::vector<MachineProfile>> ChooseMachines(
    Invocation& invocation) {
  std::vector<MachineProfile> machines;
  if (invocation.Has("list")) {
    for (const std::string_view flag : {"target", "machine", "cuda-driver"}) {
      if (invocation.Has(flag))
        return absl::InvalidArgumentError(Cat("--list takes no --", flag));
    }
    return machines;
  }
  const auto add = [&](const std::string& name, const Host& host,
                       const Inventory& inventory) {
    invocation.SayEach(HiddenGpuNotes(inventory), MessagePrefix(name));
    machines.emplace_back(ProfileOfMachine(host, inventory)).name = name;
  };
  if (invocation.Has("machine") || !invocation.Has("target")) {
    if (absl::Status status = SurveyMachines(invocation, add); !status.ok())
      return status;
  }
  if (invocation.Has("target")) {
    absl::StatusOr<MachineProfile> targets = ParseTargetFlags(invocation);
    if (!targets.ok()) return targets.status();
    machines.push_back(*std::move(targets));
  }
  if (const std::optional<std::string> text = invocation.Value("cuda-driver")) {
    const absl::StatusOr<int> version = ParseCudaVersion(*text);
    if (!version.ok()) return version.status();
    for (MachineProfile& machine : machines) {
      for (GpuGroup& group : machine.groups)
        group.gpu.cuda_driver_version = *version;
    }
  }
  return machines;
}

// Prints each file as soon as it is judged, so that only one is held.
class FilePrinter {
 public:
  FilePrinter(Invocation& invocation, Progress& progress)
      : invocation_(invocation), progress_(progress) {
    if (is_json_) invocation_.Print(CheckJsonStart());
  }

  void Print(const ScannedFile& file, bool is_from_folder,
             const FileVerdicts& verdicts) {
    if (!is_json_ && file.status.ok() && !HasDeviceCode(file.binary.units) &&
        (is_from_folder || file.member)) {
      ++unlisted_;
      return;
    }
    progress_.Clear();
    if (!file.status.ok()) {
      has_error_ = true;
      invocation_.Say(
          Cat("error: ", file.binary.name, ": ", file.status.message()));
    }
    if (is_json_) {
      invocation_.Print(
          Cat(listed_++ > 0 ? ",\n" : "\n",
              lists_images_ ? ImagesJson(file) : VerdictsJson(file, verdicts)));
    } else if (file.status.ok()) {
      ++listed_;
      invocation_.Print(lists_images_ ? ImagesText(file)
                                      : VerdictsText(file, verdicts));
    }
    if (file.member) progress_.Show();
  }

  void Finish() {
    progress_.Clear();
    if (is_json_) invocation_.Print(kCheckJsonEnd);
    if (unlisted_ > 0)
      invocation_.Print(NoDeviceCodeText(unlisted_, listed_ > 0));
    if (listed_ + unlisted_ == 0 && !has_error_)
      invocation_.Say("no binaries found");
  }

 private:
  Invocation& invocation_;
  Progress& progress_;
  const bool is_json_ = invocation_.Has("json");
  const bool lists_images_ = invocation_.Has("list");
  size_t listed_ = 0;
  size_t unlisted_ = 0;
  bool has_error_ = false;
};

int ExitStatusOf(CheckRun::Result result) {
  switch (result) {
    case CheckRun::Result::kYes:
      return kExitYes;
    case CheckRun::Result::kNo:
      return kExitNo;
    case CheckRun::Result::kUnnamedGpu:
      return kExitUnnamedGpu;
    case CheckRun::Result::kUnreadableFile:
      break;
  }
  return kExitBadInput;
}

absl::StatusOr<int> RunCheck(Invocation& invocation) {
  if (invocation.operands().empty()) {
    return absl::InvalidArgumentError(
        "check needs a file or a folder; see --help");
  }
  const absl::StatusOr<std::vector<MachineProfile>> machines =
      ChooseMachines(invocation);
  if (!machines.ok()) return machines.status();
  const auto has_gpu = [](const MachineProfile& m) {
    return !m.groups.empty();
  };
  if (!invocation.Has("list") && std::ranges::none_of(*machines, has_gpu)) {
    invocation.Say(
        "name a GPU with --target or --machine, or see the images with --list");
    if (invocation.Has("json"))
      invocation.Print(Cat(CheckJsonStart(), kCheckJsonEnd));
    return kExitNo;
  }
  const std::vector<FoundFile> files = FindFiles(invocation.operands());
  CheckRun run(*machines);
  Progress progress(invocation.console(), files.size(), invocation.Has("json"));
  FilePrinter printer(invocation, progress);
  for (const FoundFile& found : files) {
    if (!invocation.output_status().ok()) break;
    progress.NextFile();
    ReadBinaries(found, [&](const ScannedFile& file) {
      printer.Print(file, found.is_from_folder, run.Add(file));
    });
  }
  printer.Finish();
  return ExitStatusOf(run.result());
}

}  // namespace

constexpr Command kCheckCommand{
    .name = "check",
    .operands = "FILE...",
    .summary =
        "Tell whether binaries, folders or wheels have code for each GPU.",
    .flags = kFlags,
    .run = RunCheck,
    .takes_several_machines = true};

}  // namespace gputwin
