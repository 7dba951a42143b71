// `gputwin check`.

#include <algorithm>

#include "src/base/node_names.h"
#include "src/base/text.h"
#include "src/check/installation.h"
#include "src/report/check_report.h"
#include "src/report/check_summary.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_option.h"
#include "tools/cli/progress.h"
#include "tools/cli/target_option.h"

namespace gputwin {
namespace {

constexpr Flag kCheckFlags[] = {
    {"target", "LIST",
     "check for these GPUs in place of a machine's, such as gfx90a:xnack-, "
     "sm_90, 8.6 or 'RTX 4090'"},
    {"cuda-driver", "VERSION",
     "assume this NVIDIA driver, given by its own number (535) or by the "
     "newest CUDA that it supports (12.4)"},
    {"no-jit", "",
     "fail if the driver would have to compile code, such as PTX, when the "
     "program starts"},
    {"all", "",
     "list every file of a folder or a package, in place of a summary"},
    {"kernels", "", "name the kernels that have no code for a GPU"},
    {"list", "",
     "only list the GPU code in each file, without checking it against any "
     "GPU"},
    kJsonFlag,
};

// Each --machine, then the list of --target; none with --list.
absl::StatusOr<std::vector<MachineProfile>> ChooseMachines(
    Invocation& invocation) {
  std::vector<MachineProfile> machines;
  if (invocation.Has("list")) {
    for (const std::string_view flag :
         {"target", "machine", "cuda-driver", "no-jit", "kernels"}) {
      if (invocation.Has(flag)) {
        return absl::InvalidArgumentError(Cat(
            "--list checks against no GPU, so it cannot be combined with --",
            flag));
      }
    }
    return machines;
  }
  std::vector<std::vector<std::string>> names;
  const auto add = [&](const std::string& name, const Host& host,
                       const Inventory& inventory) {
    MachineProfile profile = ProfileOfMachine(host, inventory);
    // JSON has a verdict for each machine.
    auto same = invocation.Has("json") ? machines.end()
                                       : std::ranges::find(machines, profile);
    if (same == machines.end()) {
      same = machines.insert(same, std::move(profile));
      names.emplace_back();
    }
    names[same - machines.begin()].push_back(name);
    return HiddenGpuNotes(inventory);
  };
  if (invocation.Has("machine") || !invocation.Has("target")) {
    if (absl::Status status = SurveyMachines(invocation, add); !status.ok())
      return status;
  }
  for (size_t i = 0; i < machines.size(); ++i)
    machines[i].name = FormatNodeNames(names[i]);
  if (invocation.Has("target")) {
    const auto targets = ParseTargetLists(invocation.Values("target"));
    if (!targets.ok()) return targets.status();
    machines.push_back(ProfileOfTargets(*targets));
  }
  if (const std::optional<std::string> text = invocation.Value("cuda-driver")) {
    const absl::StatusOr<int> version = ParseCudaDriver(*text);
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

  void Print(const ScannedFile& file, const FileVerdicts& verdicts) {
    if (!is_json_ && file.status.ok() && file.is_part &&
        !HasGpuCode(file.binary)) {
      ++unlisted_;
      return;
    }
    has_whole_ |= file.is_part || file.loads_code;
    if (summarises_ && file.is_part && file.status.ok()) {
      summary_.Add(file, verdicts);
      const bool lacks_kernels =
          invocation_.Has("kernels") && file.set.empty() &&
          std::ranges::any_of(verdicts.judgements, [](const Judgement& j) {
            return !j.verdict.failing_units.empty();
          });
      ++summarised_;
      if (!lacks_kernels) return;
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
  }

  void Finish(CheckRun::Result result) {
    if (is_json_) invocation_.Print(kCheckJsonEnd);
    invocation_.Print(summary_.Text());
    if (unlisted_ > 0 && summarised_ == 0)
      invocation_.Print(NoDeviceCodeText(unlisted_, listed_ > 0));
    if (summarises_ && has_whole_) invocation_.Print(ClosingSentence(result));
    if (listed_ + unlisted_ + summarised_ == 0 && !has_error_)
      invocation_.Say("no binaries found");
  }

 private:
  Invocation& invocation_;
  Progress& progress_;
  const bool is_json_ = invocation_.Has("json");
  const bool lists_images_ = invocation_.Has("list");
  const bool summarises_ =
      !is_json_ && !lists_images_ && !invocation_.Has("all");
  CheckSummary summary_{!invocation_.Has("no-jit")};
  // Whether there was more than single files: a folder, a package or libraries.
  bool has_whole_ = false;
  size_t summarised_ = 0;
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
    case CheckRun::Result::kMissingCode:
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
        "check needs a file or a folder, as in: gputwin check ./app");
  }
  const absl::StatusOr<std::vector<MachineProfile>> machines =
      ChooseMachines(invocation);
  if (!machines.ok()) return machines.status();
  const auto has_gpu = [](const MachineProfile& m) {
    return !m.groups.empty();
  };
  if (!invocation.Has("list") && std::ranges::none_of(*machines, has_gpu)) {
    invocation.Say(
        "there is no GPU to check against; name one with --target or "
        "--machine, or use --list to see which GPUs the files have code for");
    if (invocation.Has("json"))
      invocation.Print(Cat(CheckJsonStart(), kCheckJsonEnd));
    return kExitNo;
  }
  const std::vector<FoundFile> files = FindFiles(invocation.operands());
  CheckRun run(*machines, !invocation.Has("no-jit"));
  Progress progress(invocation.console(), files.size(), invocation.Has("json"));
  FilePrinter printer(invocation, progress);
  const ReadOptions options{
      .kernels = invocation.Has("kernels"),
      .progress = [&](const std::string& member) { progress.Show(member); }};
  const auto judge = [&](const ScannedFile& file) {
    printer.Print(file, run.Add(file));
  };
  Installation installation(
      invocation.Has("list") ? nullptr : &invocation.system(), options, judge);
  for (const FoundFile& found : files) {
    if (!invocation.output_status().ok()) break;
    progress.NextFile();
    installation.Read(found);
  }
  installation.Finish();
  progress.Clear();
  invocation.SayEach(installation.missing(),
                     "a needed library was not found, and so not checked: ");
  printer.Finish(run.result());
  return ExitStatusOf(run.result());
}

constexpr Example kCheckExamples[] = {
    {"./app", "Tell whether a program has code for the GPUs of this machine."},
    {"./app --target=sm_80,sm_90 --cuda-driver=535",
     "Tell whether it runs on an A100 and an H100 with NVIDIA's driver 535."},
    {"venv --machine=t4 --machine=h100",
     "Check all that is installed in a folder against two simulated machines."},
    {"--list ./app", "Show which targets a program was compiled for."},
};

constexpr ExitStatus kCheckStatuses[] = {
    {"0",
     "The files have GPU code, and all of it runs on every GPU. With --list, "
     "every file could be read."},
    {"1",
     "Some code does not run on some GPU, or may not. This is also the status "
     "if the files have no GPU code, or a machine has no visible GPU."},
    {"2", "An option is wrong, or a file cannot be read."},
    {"3",
     "There is no answer, because a GPU's target is not known or a library's "
     "GPU code cannot be seen."},
};

}  // namespace

constexpr Command kCheckCommand{
    .name = "check",
    .operands = "FILE...",
    .summary =
        "Tell whether programs, folders or packages have code for each GPU.",
    .manual =
        {"The GPU code in each FILE is compared with the GPUs of this machine, "
         "or with those of --machine or --target. Nothing is executed. Where a "
         "file will not run, the report gives the reason and a fix.\n"
         "A FILE can be a program, a library, an object file, a folder, or a "
         "package such as a Python wheel. The libraries that a program needs "
         "are checked with it.",
         kCheckExamples, kCheckStatuses},
    .flags = kCheckFlags,
    .run = RunCheck,
    .takes_several_machines = true};

}  // namespace gputwin
