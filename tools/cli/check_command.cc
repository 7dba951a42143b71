// `gputwin check`.

#include <algorithm>
#include <chrono>

#include "src/base/text.h"
#include "tools/cli/binary_files.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_gpus.h"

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

absl::StatusOr<MachineGpus> ChooseGpus(Invocation& invocation) {
  if (invocation.Has("list")) {
    for (const std::string_view flag : {"target", "machine", "cuda-driver"}) {
      if (invocation.Has(flag))
        return absl::InvalidArgumentError(Cat("--list takes no --", flag));
    }
    return MachineGpus();
  }
  absl::StatusOr<MachineGpus> gpus = MachineGpus();
  if (invocation.Has("machine") || !invocation.Has("target"))
    gpus = SurveyMachines(invocation);
  if (!gpus.ok()) return gpus;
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
      gpus->groups.push_back({*gpu});
    }
  }
  if (const std::optional<std::string> text = invocation.Value("cuda-driver")) {
    const absl::StatusOr<int> version = ParseCudaVersion(*text);
    if (!version.ok()) return version.status();
    for (GpuGroup& group : gpus->groups)
      group.gpu.cuda_driver_version = *version;
  }
  return gpus;
}

// A line on a terminal's standard error that is written over as a scan goes on.
class Progress {
 public:
  // JSON leaves its lines open, so the two cannot share a terminal.
  Progress(Console& console, size_t total, bool is_json)
      : console_(console),
        total_(total),
        is_wanted_(console.IsTerminal(Stream::kError) &&
                   !(is_json && console.IsTerminal(Stream::kOutput))) {}

  void NextFile() {
    ++number_;
    Show();
  }

  void Show() {
    if (!is_wanted_) return;
    const auto now = std::chrono::steady_clock::now();
    if (width_ > 0 && now - shown_at_ < std::chrono::milliseconds(100)) return;
    const std::string line = Cat("\rreading file ", number_, " of ", total_);
    console_.Write(Stream::kError, line).IgnoreError();
    width_ = line.size();
    shown_at_ = now;
  }

  void Clear() {
    if (width_ > 0) {
      console_.Write(Stream::kError, Cat("\r", std::string(width_, ' '), "\r"))
          .IgnoreError();
    }
    width_ = 0;
  }

 private:
  Console& console_;
  size_t total_;
  bool is_wanted_;
  size_t number_ = 0;
  size_t width_ = 0;
  std::chrono::steady_clock::time_point shown_at_;
};

// Judges and prints each file as soon as it is read, so that only one is held.
class Checker {
 public:
  Checker(Invocation& invocation, std::span<const GpuGroup> gpus,
          size_t file_count)
      : invocation_(invocation),
        gpus_(gpus),
        is_json_(invocation.Has("json")),
        progress_(invocation.console(), file_count, is_json_) {}

  // Returns the exit status.
  int Run(std::span<const FoundFile> files) {
    if (is_json_) invocation_.Print(CheckJsonStart());
    for (const FoundFile& found : files) {
      if (!invocation_.output_status().ok()) break;
      progress_.NextFile();
      ReadBinaries(found, [&](CheckedFile file) {
        Check(std::move(file), found.is_from_folder);
      });
    }
    progress_.Clear();
    if (is_json_) {
      invocation_.Print(kCheckJsonEnd);
    } else if (unmentioned_ > 0) {
      invocation_.Print(
          Cat(unmentioned_, printed_ > 0 ? " other" : "",
              unmentioned_ == 1 ? " binary has" : " binaries have",
              " no device code\n"));
    }
    if (printed_ + unmentioned_ == 0 && !has_error_)
      invocation_.Say("no binaries found");
    if (has_error_) return kExitBadInput;
    return gpus_.empty() || (has_code_ && all_run_) ? kExitYes : kExitNo;
  }

 private:
  void Check(CheckedFile file, bool is_from_folder) {
    const bool has_code = file.units.ok() && HasDeviceCode(*file.units);
    has_code_ = has_code_ || has_code;
    if (file.units.ok()) {
      for (const GpuGroup& group : gpus_) {
        const Verdict& verdict =
            file.verdicts.emplace_back(Judge(*file.units, group.gpu));
        all_run_ = all_run_ && (verdict.Runs() || !has_code);
      }
      if (!is_json_ && !has_code && (is_from_folder || file.member)) {
        ++unmentioned_;
        return;
      }
    }
    progress_.Clear();
    if (!file.units.ok()) {
      has_error_ = true;
      invocation_.Say(
          Cat("error: ", file.Name(), ": ", file.units.status().message()));
    }
    if (is_json_) {
      invocation_.Print(
          Cat(printed_++ > 0 ? ",\n" : "\n", CheckJson(file, gpus_)));
    } else if (file.units.ok()) {
      ++printed_;
      invocation_.Print(CheckText(file, gpus_));
    }
    if (file.member) progress_.Show();
  }

  Invocation& invocation_;
  std::span<const GpuGroup> gpus_;
  bool is_json_;
  Progress progress_;
  size_t printed_ = 0;
  size_t unmentioned_ = 0;
  bool has_code_ = false;
  bool has_error_ = false;
  bool all_run_ = true;
};

absl::StatusOr<int> RunCheck(Invocation& invocation) {
  if (invocation.operands().empty()) {
    return absl::InvalidArgumentError(
        "check needs a file or a folder; see --help");
  }
  const absl::StatusOr<MachineGpus> gpus = ChooseGpus(invocation);
  if (!gpus.ok()) return gpus.status();
  if (gpus->groups.empty() && !invocation.Has("list")) {
    invocation.Say(
        "name a GPU with --target or --machine, or see the images with --list");
    if (invocation.Has("json"))
      invocation.Print(Cat(CheckJsonStart(), kCheckJsonEnd));
    return kExitNo;
  }
  const std::vector<FoundFile> files = FindFiles(invocation.operands());
  const int status = Checker(invocation, gpus->groups, files.size()).Run(files);
  if (status == kExitBadInput) return status;
  if (gpus->has_unnamed_gpu) return kExitUnnamedGpu;
  return gpus->has_machine_without_gpu ? kExitNo : status;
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
