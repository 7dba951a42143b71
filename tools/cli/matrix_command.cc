// `gputwin matrix`.

#include "fakes/matrix/data_reports.h"
#include "fakes/matrix/text_report.h"
#include "src/base/text.h"
#include "src/host/decode_text.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_option.h"
#include "tools/cli/progress.h"
#include "tools/cli/run_flags.h"

namespace gputwin {
namespace {

constexpr std::chrono::seconds kTimeLimit(20);
constexpr size_t kLargestBaseline = 64 << 20;

constexpr auto kCompareFlag =
    OneOf<bool>("compare",
                "group runs by their exit status and their output (the "
                "default), or by their exit status alone",
                {{"output", true}, {"status", false}});

// Each run gets these as they are.
constexpr Flag kPassedOnFlags[] = {kEnvFlag, kSetFlag, kKeepCudartFlag,
                                   kRuntimesFlag, kIsolationFlag};

constexpr Flag kMatrixFlags[] = {
    {"machines", "LIST",
     "run on these built-in machines, recordings or folders of captures, "
     "separated by commas (default: twelve machines that differ widely)"},
    {"faults", "LIST",
     "also try these faults, where they change something that the program "
     "uses: names from 'gputwin machines --faults', or the sets situations "
     "(each cause that the doctor knows), calls (each library call fails), "
     "files (each file is missing, denied or cut short) and all"},
    {"timeout", "SECONDS",
     "stop a run after this long, and count it as a hang (default: 20)"},
    {"jobs", "COUNT",
     "make this many runs at a time (default: one for each processor)", "j"},
    kCompareFlag,
    {"all", "",
     "show every group, machine and line of output, without shortening"},
    kJsonFlag,
    {"junit", "FILE", "also write JUnit XML, with a test for each run"},
    {"save-baseline", "FILE", "save the results in this file, for --baseline"},
    {"baseline", "FILE",
     "report only what differs from the results saved in this file"},
    kEnvFlag,
    kSetFlag,
    kKeepCudartFlag,
    kRuntimesFlag,
    kIsolationFlag,
};

absl::Status About(const std::string& file, const absl::Status& status) {
  return status.ok()
             ? status
             : absl::Status(status.code(), Cat(file, ": ", status.message()));
}

// A file's name may hold commas.
absl::StatusOr<std::vector<std::string>> ListOf(const Invocation& invocation,
                                                std::string_view flag) {
  std::vector<std::string> items;
  for (const std::string& value : invocation.Values(flag)) {
    const std::vector<std::string_view> parts =
        Split(value, RealPath(value) ? "" : ", \n");
    if (parts.empty() || value.starts_with('-')) {
      return absl::InvalidArgumentError(
          Cat("--", flag, " is \"", value, "\"; expected a list, such as ",
              flag == "faults" ? "--faults=all" : "--machines=h100:8,mi300x"));
    }
    items.insert(items.end(), parts.begin(), parts.end());
  }
  return items;
}

absl::StatusOr<matrix::Request> RequestOf(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.operands();
  if (words.empty() || (!invocation.arguments().before_separator &&
                        words.size() > 1 && words[1] == "--")) {
    return absl::InvalidArgumentError(
        "expected a command, as in: gputwin matrix --machines=h100,no-gpu -- "
        "python3 detect.py");
  }
  const auto machines = ListOf(invocation, "machines");
  if (!machines.ok()) return machines.status();
  const auto faults = ListOf(invocation, "faults");
  if (!faults.ok()) return faults.status();
  const absl::StatusOr<OpenOptions> open = OpenOptionsOf(invocation);
  if (!open.ok()) return open.status();
  const std::optional<std::string> jobs = invocation.Value("jobs");
  matrix::Request request{
      .command = words,
      .faults = *faults,
      .open = *open,
      .limits = {DigitsValue<uint8_t>(jobs.value_or("")).value_or(0),
                 ParseSeconds(invocation.Value("timeout").value_or(""))
                     .value_or(kTimeLimit)},
      .compares_output = invocation.Chosen(kCompareFlag)};
  if (jobs && request.limits.at_once == 0) {
    return absl::InvalidArgumentError(
        Cat("--jobs is \"", *jobs, "\"; expected a number from 1 to 255"));
  }
  if (!machines->empty()) {
    for (const NamedMachine& machine : MachinesOf(invocation, *machines))
      request.machines.push_back(machine.source.value_or(""));
  }
  for (const Flag& flag : kPassedOnFlags) {
    for (const std::string& value : invocation.Values(flag.name)) {
      request.run_flags.push_back(
          Cat("--", flag.name, value.empty() ? "" : "=", value));
    }
  }
  return request;
}

absl::StatusOr<matrix::Baseline> ReadBaseline(const std::string& file) {
  const absl::StatusOr<std::string> bytes =
      ReadLocalFile(file, kLargestBaseline);
  if (!bytes.ok()) return About(file, bytes.status());
  auto baseline = matrix::ParseBaseline(DecodeText(*bytes));
  if (!baseline.ok()) return About(file, baseline.status());
  return baseline;
}

absl::StatusOr<int> Report(Invocation& invocation,
                           std::span<const matrix::Run> runs,
                           const matrix::Comparison* comparison) {
  const matrix::TextStyle style{invocation.UsesColour(), invocation.Has("all")};
  if (invocation.Has("json")) {
    invocation.Print(matrix::MatrixJson(runs, comparison));
  } else {
    invocation.Print(comparison == nullptr
                         ? matrix::GroupsText(runs, style)
                         : matrix::ChangesText(*comparison, style));
  }
  absl::Status status;
  if (const auto file = invocation.Value("junit")) {
    status = About(
        *file, WriteFileAtomically(*file, matrix::JunitXml(runs, comparison)));
  }
  if (const auto file = invocation.Value("save-baseline")) {
    status.Update(
        About(*file, WriteFileAtomically(*file, matrix::PrintBaseline(runs))));
  }
  if (!status.ok()) return status;
  const bool passes = comparison != nullptr
                          ? comparison->changes.empty()
                          : std::ranges::none_of(runs, [](const auto& run) {
                              return run.outcome.is_problem();
                            });
  return passes ? kExitYes : kExitNo;
}

absl::StatusOr<int> RunMatrix(Invocation& invocation) {
  absl::StatusOr<matrix::Request> request = RequestOf(invocation);
  if (!request.ok()) return request.status();
  const std::optional<std::string> file = invocation.Value("baseline");
  const absl::StatusOr<matrix::Baseline> baseline =
      file ? ReadBaseline(*file) : matrix::Baseline();
  if (!baseline.ok()) return baseline.status();

  Progress progress(invocation.console(), 0, false);
  request->progress = [&progress](size_t done, size_t total) {
    progress.Write(Cat(done, " of ", total, " runs done"));
  };
  const auto runs = matrix::RunMatrix(*request);
  progress.Clear();
  if (!runs.ok()) return runs.status();
  if (!request->faults.empty() && runs->back().fault.empty()) {
    invocation.Say(
        "note: the command calls and reads nothing that these faults change, "
        "so none was tried");
  }
  if (!file) return Report(invocation, *runs, nullptr);
  const matrix::Comparison comparison = matrix::Compare(*runs, *baseline);
  if (comparison.compared == 0) {
    return absl::InvalidArgumentError(
        Cat(*file,
            ": this baseline has none of these runs; give the same --machines "
            "as when it was saved"));
  }
  if (comparison.compared < std::max(runs->size(), baseline->size())) {
    invocation.Say(Cat("note: ", runs->size() - comparison.compared,
                       " of these runs are not in the baseline, and ",
                       baseline->size() - comparison.compared,
                       " of its runs were not made"));
  }
  return Report(invocation, *runs, &comparison);
}

constexpr Example kMatrixExamples[] = {
    {"-- python3 detect.py",
     "Try a program on twelve machines that differ widely."},
    {"--machines=h100:2 --faults=gpu-off-bus -- nvidia-smi -L",
     "Compare a healthy machine with one that has lost a GPU."},
    {"--machines=t4 --save-baseline=t4.json -- python3 detect.py",
     "Save the results for a regression test."},
    {"--machines=t4 --baseline=t4.json -- python3 detect.py",
     "Show only what has changed since they were saved."},
};

constexpr ExitStatus kMatrixStatuses[] = {
    {"0",
     "No run crashed, hung or printed a traceback. A run that only exits with "
     "a status other than 0 is not a problem. With --baseline, nothing has "
     "changed."},
    {"1",
     "A run crashed, hung or printed a traceback. With --baseline, a result "
     "has changed."},
    {"2",
     "An option, a machine or a fault is wrong, the command cannot be started, "
     "or a file cannot be read or written."},
};

}  // namespace

constexpr Command kMatrixCommand{
    .name = "matrix",
    .operands = "-- COMMAND...",
    .summary =
        "Run a program on many simulated machines, and compare the results.",
    .manual =
        {"The command is run once on each machine, as by 'gputwin run', and "
         "with --faults also on broken ones. Runs that end alike are shown as "
         "one group, with crashes, hangs and tracebacks first. Each group has "
         "a command line that repeats its first run. This command needs Linux.",
         kMatrixExamples, kMatrixStatuses},
    .flags = kMatrixFlags,
    .run = RunMatrix,
    .looks_at_machine = false,
    .runs_program = true};

}  // namespace gputwin
