#include "fakes/matrix/matrix.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "fakes/matrix/fault_choice.h"
#include "src/base/nearest.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/host/local_files.h"

namespace gputwin::matrix {
namespace {

constexpr size_t kKeptErrorLines = 20;

struct Machine {
  std::string name;
  std::string_view about = "";
  bool gets_faults = true;
};

std::vector<Machine> DefaultMachines() {
  return {{"h100:2", "two cards"},
          {"mi300x:2", "two cards"},
          {"b580", "an Intel card"},
          {"no-gpu", "", false},
          {"gb10", "NVIDIA with unified memory", false},
          {"strix-halo", "AMD with unified memory", false},
          {"jetson-orin", "no NVML and no PCI device", false},
          {"h100-mig", "one card in four MIG instances", false},
          {"mi300x-cpx", "one card in eight partitions", false},
          {"mi210-new-layout", "HIP's new layout in its old call", false},
          {"mixed", "a card of each vendor", false},
          {"wsl-rtx4090", "one card under WSL", false}};
}

class Matrix {
 public:
  Matrix(const Request& request, std::string executable)
      : request_(request), executable_(std::move(executable)) {
    for (const std::string& name : request.machines) {
      if (std::ranges::count(machines_, name, &Machine::name) == 0)
        machines_.push_back({name});
    }
    if (machines_.empty()) machines_ = DefaultMachines();
    for (Machine& machine : machines_)
      machine.gets_faults &= !request.faults.empty();
  }

  absl::StatusOr<std::vector<Run>> Perform() {
    absl::Status status;
    for (const std::string& fault : request_.faults) {
      if (!NamesFaultSet(fault)) status.Update(GiveToMachine(fault));
    }
    for (const Machine& machine : machines_)
      Plan(machine, "", machine.gets_faults);
    if (status.ok()) status = RunPlanned();
    for (size_t i = 0; i < machines_.size() && status.ok(); ++i) {
      if (!machines_[i].gets_faults) continue;
      const absl::StatusOr<Snapshot> healthy = Open(machines_[i]);
      if (!healthy.ok()) return healthy.status();
      for (const auto& fault : FaultsMet(request_.faults, *healthy, traces_[i]))
        Plan(machines_[i], fault, false);
    }
    if (status.ok()) status = RunPlanned();
    if (!status.ok()) return status;
    return std::move(runs_);
  }

 private:
  absl::StatusOr<Snapshot> Open(const Machine& machine) const {
    OpenOptions options = request_.open;
    options.fill_in = true;
    options.note = nullptr;
    return OpenSnapshot(machine.name, options);
  }

  // A fault that suits none of the three usual machines goes to the first of
  // the others that it does suit.
  absl::Status GiveToMachine(const std::string& fault) {
    absl::Status first;
    for (Machine& machine : machines_) {
      const absl::StatusOr<Snapshot> healthy = Open(machine);
      if (!healthy.ok()) return healthy.status();
      const absl::Status status = CheckFault(fault, *healthy);
      machine.gets_faults |= status.ok();
      if (status.ok()) return status;
      first.Update(status);
    }
    const auto sets = NearestNames(fault, FaultSetNames());
    if (sets.empty()) return first;
    return absl::InvalidArgumentError(
        Cat("\"", fault, "\" is no fault or set of faults; did you mean ",
            Join(sets, " or "), "?"));
  }

  void Plan(const Machine& machine, const std::string& fault, bool traces) {
    std::vector<std::string> words = {"gputwin", "run"};
    std::ranges::copy(request_.run_flags, std::back_inserter(words));
    if (!fault.empty()) words.push_back("--fault=" + fault);
    words.insert(words.end(), {machine.name, "--"});
    std::ranges::copy(request_.command, std::back_inserter(words));
    runs_.push_back({machine.name, machine.about, fault, ShellLine(words)});
    words.front() = executable_;
    if (traces) words.insert(words.begin() + 2, "--trace-reads");
    planned_.push_back({std::move(words), traces});
  }

  absl::Status RunPlanned() {
    const std::vector<Job> jobs = std::exchange(planned_, {});
    const size_t first = runs_.size() - jobs.size();
    size_t done = first;
    const absl::Status status =
        RunSideBySide(jobs, request_.limits, [&](size_t index, Finished end) {
          Run& run = runs_[first + index];
          if (run.fault.empty()) NoteRefusal(end, machines_[index]);
          Record(end, run);
          if (jobs[index].is_traced) traces_[index] = std::move(end.trace);
          if (request_.progress) request_.progress(++done, runs_.size());
        });
    return status.ok() ? refusal_ : status;
  }

  // A run that `gputwin run` did not start says nothing about the command. But
  // one such as nvidia-smi is rightly missing on some machines.
  void NoteRefusal(const Finished& end, const Machine& machine) {
    const std::optional<std::string_view> error =
        ValueAfter(end.errors, "gputwin: error: ");
    if (!error || end.status == 0) return;
    if (end.status == 2) refusal_.Update(Open(machine).status());
    if (++not_started_ == machines_.size())
      refusal_.Update(absl::FailedPreconditionError(std::string(*error)));
  }

  void Record(const Finished& end, Run& run) const {
    run.outcome = OutcomeOf(end);
    if (!request_.compares_output) run.outcome.lines.clear();
    run.time = end.time;
    const std::vector<std::string> errors = SteadyLines(end.errors);
    const auto last =
        std::span(errors).last(std::min(errors.size(), kKeptErrorLines));
    run.last_errors.assign(last.begin(), last.end());
  }

  const Request& request_;
  const std::string executable_;
  std::vector<Machine> machines_;
  std::vector<Run> runs_;
  std::vector<Job> planned_;  // The last of those runs.
  std::map<size_t, std::vector<std::string>> traces_;  // By machine.
  size_t not_started_ = 0;
  absl::Status refusal_;
};

std::string ShellWord(const std::string& word) {
  constexpr char kPlain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./"
      ":=@_";
  if (!word.empty() && word.find_first_not_of(kPlain) == word.npos) return word;
  if (Printable(word) == word)
    return Cat("'", absl::StrReplaceAll(word, {{"'", "'\\''"}}), "'");
  const std::string escaped =
      absl::StrReplaceAll(word, {{"\\", "\\\\"}, {"'", "\\'"}, {"\n", "\\n"}});
  return Cat("$'", Printable(escaped), "'");
}

}  // namespace

absl::StatusOr<std::vector<Run>> RunMatrix(const Request& request) {
  absl::StatusOr<std::string> executable = ExecutablePath();
  if (!executable.ok()) return executable.status();
  return Matrix(request, *std::move(executable)).Perform();
}

std::vector<Group> GroupsOf(std::span<const Run> runs) {
  std::vector<Group> groups;
  for (const Run& run : runs) {
    const auto same = std::ranges::find_if(groups, [&run](const Group& group) {
      return group.front()->outcome == run.outcome;
    });
    (same == groups.end() ? groups.emplace_back() : *same).push_back(&run);
  }
  std::ranges::stable_sort(groups, {}, [](const Group& group) {
    return group.front()->outcome.kind;
  });
  return groups;
}

std::string ShellLine(std::span<const std::string> words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), ShellWord);
  return Join(quoted, " ");
}

}  // namespace gputwin::matrix
