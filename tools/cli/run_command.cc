// `gputwin run`.

#include <utility>

#include "fakes/sandbox/sandbox.h"
#include "fakes/sandbox/visible_faults.h"
#include "fakes/tools/nvidia_smi.h"
#include "src/base/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_option.h"
#include "tools/cli/run_flags.h"

namespace gputwin {
namespace {

constexpr Flag kRunFlags[] = {
    kEnvFlag,
    kSetFlag,
    {"fault", "FAULT",
     "simulate a fault; 'gputwin machines --faults' lists them"},
    {"trace", "",
     "list each call to a GPU runtime or driver on standard error"},
    {"trace-file", "FILE", "write that list of calls to a file instead"},
    {"trace-reads", "",
     "list the calls, and also each simulated file that the program looks at"},
    kKeepCudartFlag,
    kRuntimesFlag,
    kIsolationFlag,
};

std::vector<std::string_view> ToolsOf(const Snapshot& machine) {
  std::vector<std::string_view> tools = {"gputwin"};
  for (const DropIn& drop_in : DropIns()) {
    if (drop_in.command != &kNvidiaSmiCommand || HasNvidiaSmi(machine))
      tools.push_back(drop_in.name);
  }
  return tools;
}

absl::StatusOr<int> RunRun(Invocation& invocation) {
  const std::vector<std::string>& operands = invocation.operands();
  if (operands.size() < 2 ||
      invocation.arguments().before_separator.value_or(1) != 1) {
    return absl::InvalidArgumentError(
        "expected a machine and a command, as in: gputwin run mi300x -- "
        "rocminfo");
  }
  absl::StatusOr<OpenOptions> changes = OpenOptionsOf(invocation);
  if (!changes.ok()) return changes.status();
  changes->fill_in = true;
  const std::vector<std::string> faults = std::exchange(changes->faults, {});
  absl::StatusOr<Snapshot> machine = OpenSnapshot(operands.front(), *changes);
  if (!machine.ok()) return machine.status();
  const auto later = ApplyTimedFaults(faults, *machine);
  if (!later.ok()) return later.status();
  for (const std::string& fault : faults) {
    if (absl::Status status = CheckFaultUnderRun(fault); !status.ok())
      return status;
  }
  const bool traces = invocation.Has("trace") || invocation.Has("trace-reads");
  invocation.SayEach(machine->gaps);
  return RunOnMachine(
      *machine,
      {.command = {operands.begin() + 1, operands.end()},
       .variables = changes->variables,
       .tools = ToolsOf(*machine),
       .trace = invocation.Value("trace-file").value_or(traces ? "-" : ""),
       .trace_reads = invocation.Has("trace-reads"),
       .later = later->has_value() ? &**later : nullptr,
       .isolation = invocation.Chosen(kIsolationFlag),
       .keep_cudart = invocation.Has("keep-cudart"),
       .real_rocm = invocation.Chosen(kRuntimesFlag),
       .say = [&](std::string_view message) { invocation.Say(message); }});
}

constexpr Example kRunExamples[] = {
    {"h100:2 -- nvidia-smi", "Show two simulated H100s with nvidia-smi."},
    {"mi300x:8 -- python3 detect.py",
     "Run your own program on eight simulated MI300Xs."},
    {"--fault=gpu1.gpu-off-bus --trace h100:2 -- nvidia-smi -L",
     "Lose the second GPU, and list each call that the program makes to the "
     "GPU libraries."},
};

constexpr ExitStatus kRunStatuses[] = {
    {"2",
     "An option, the machine or a fault is wrong, or the simulation cannot be "
     "set up here."},
    {"126", "The program cannot be started."},
    {"127", "The program was not found."},
    {"other",
     "Once the program has started, its exit status is passed on, whatever it "
     "is. If a signal kills the program, the same signal ends gputwin."},
};

}  // namespace

constexpr Command kRunCommand{
    .name = "run",
    .operands = "MACHINE -- COMMAND...",
    .summary = "Run an unmodified program on a simulated machine.",
    .manual = {"The program finds the GPUs of MACHINE in /sys, in /dev and "
               "through the vendors' libraries, and tools such as nvidia-smi "
               "and rocminfo show them. It can ask about them and allocate "
               "their memory, but no GPU kernel is executed. This command "
               "needs Linux, but neither a GPU nor root.\n"
               "MACHINE is a name from 'gputwin machines', a combination such "
               "as rtx3090:2+a100, or a file with a capture, a dump of sysfs "
               "or a pasted text.",
               kRunExamples, kRunStatuses},
    .flags = kRunFlags,
    .run = RunRun,
    .looks_at_machine = false,
    .runs_program = true};

}  // namespace gputwin
