// `gputwin run`.

#include <algorithm>

#include "fakes/sandbox/sandbox.h"
#include "src/abi/cuda.h"
#include "src/abi/nvml.h"
#include "src/base/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_option.h"

namespace gputwin {
namespace {

constexpr Flag kFlags[] = {
    {"env", "NAME=VALUE",
     "set a variable for the command; without =VALUE, unset it"},
    {"fault", "FAULT",
     "break the machine; 'gputwin machines --faults' lists the ways"},
    {"trace", "", "list each call to a GPU runtime on standard error"},
    {"trace-file", "FILE", "list them in a file instead"},
    {"isolation", "auto|namespace|preload",
     "how files are simulated (default: a mount namespace where that is "
     "allowed, else a preloaded library)"},
};

// Build scripts take nvidia-smi's presence for that of NVIDIA's driver.
std::vector<std::string_view> ToolsOf(const Snapshot& machine) {
  const bool has_driver =
      std::ranges::any_of(machine.libraries, [](const auto& library) {
        return (library.first == abi::cuda::kLibrary.id ||
                library.first == abi::nvml::kLibrary.id) &&
               !library.second.candidates.empty();
      });
  std::vector<std::string_view> tools = {"gputwin"};
  for (const DropIn& drop_in : DropIns()) {
    if (has_driver || drop_in.command != &kNvidiaSmiCommand)
      tools.push_back(drop_in.name);
  }
  return tools;
}

// A fault that the command could not notice would let a test pass in vain.
absl::Status CheckFault(std::string_view fault) {
  if (!fault.starts_with("file-")) return absl::OkStatus();
  std::string_view path = fault.substr(fault.find_first_of(":=") + 1);
  if (IsSimulatedUnderRun(path) ||
      IsSimulatedUnderRun(path.substr(0, path.rfind(':')))) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(Cat(
      "fault \"", fault, "\": under run, a program sees the real file there"));
}

absl::StatusOr<int> RunRun(Invocation& invocation) {
  const std::vector<std::string>& operands = invocation.operands();
  if (operands.size() < 2 ||
      invocation.arguments().before_separator.value_or(1) != 1) {
    return absl::InvalidArgumentError(
        "expected a machine and a command, as in: gputwin run mi300x -- "
        "rocminfo");
  }
  absl::StatusOr<Recording> recording =
      OpenRecording(invocation, operands.front());
  if (!recording.ok()) return recording.status();
  for (const std::string& fault : invocation.Values("fault")) {
    if (absl::Status status = CheckFault(fault); !status.ok()) return status;
  }
  const Snapshot machine = ToSnapshot(*std::move(recording));
  invocation.SayGaps(machine.gaps);

  const std::optional<std::string> isolation = invocation.Value("isolation");
  RunOptions options{
      .command = {operands.begin() + 1, operands.end()},
      .tools = ToolsOf(machine),
      .trace = invocation.Value("trace-file")
                   .value_or(invocation.Has("trace") ? "-" : ""),
      .isolation = isolation == "namespace" ? Isolation::kNamespace
                   : isolation == "preload" ? Isolation::kPreload
                                            : Isolation::kAuto,
      .say = [&](std::string_view message) { invocation.Say(message); }};
  for (const std::string& setting : invocation.Values("env")) {
    const size_t equals = setting.find('=');
    options.variables[setting.substr(0, equals)] =
        equals == std::string::npos ? std::nullopt
                                    : std::optional(setting.substr(equals + 1));
  }
  return RunOnMachine(machine, options);
}

}  // namespace

constexpr Command kRunCommand{
    .name = "run",
    .operands = "MACHINE -- COMMAND...",
    .summary = "Run an unmodified program on a simulated machine.",
    .flags = kFlags,
    .run = RunRun,
    .looks_at_machine = false,
    .runs_program = true};

}  // namespace gputwin
