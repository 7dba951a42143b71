// For every built-in machine and command, fails each file operation and library
// call in turn, in each way that it can fail.
//
// The whole sweep takes hours, so by default each machine and command gets an
// even sample that starts at a place of its own. GPUTWIN_FULL_SWEEP=1 runs all.

#include <algorithm>
#include <cstdlib>
#include <set>

#include "fakes/in_process.h"
#include "fakes/machine_test.h"
#include "src/base/text.h"
#include "src/host/errors.h"
#include "tools/cli/commands.h"

namespace gputwin {
namespace {

constexpr size_t kWays = 5;
constexpr size_t kSampleSize = 8;

// Counts the operations of a host, and fails one.
class FaultyHost final : public Host, FileSystem, DynamicLoader {
 public:
  FaultyHost(const Host& machine, size_t operation, size_t way)
      : machine_(machine),
        operation_(operation),
        way_(way),
        probes_([this](const ProbeRequest& request) {
          return RunInProcess(request, *this);
        }) {}

  size_t operations() const { return operations_; }
  const std::string& failed() const { return failed_; }
  // A file that is absent or ends early may be just what an older kernel has.
  bool reported_error() const { return reported_error_; }

  const FileSystem& files() const override { return *this; }
  const DynamicLoader& loader() const override { return *this; }
  const Environment& environment() const override {
    return machine_.environment();
  }
  const ProbeRunner& probes() const override { return probes_; }

  absl::StatusOr<std::string> Read(const std::string& path) const override {
    absl::StatusOr<std::string> text = machine_.files().Read(path);
    if (!Strikes(path)) return text;
    if (way_ < 3 || !text.ok()) return Error();
    return text->substr(0, way_ == 3 ? text->size() / 2 : 0);
  }
  absl::StatusOr<std::vector<std::string>> List(
      const std::string& path) const override {
    return Strikes(path) ? Error() : machine_.files().List(path);
  }
  absl::StatusOr<std::string> ReadLink(const std::string& path) const override {
    return Strikes(path) ? Error() : machine_.files().ReadLink(path);
  }
  absl::StatusOr<FileInfo> Stat(const std::string& path) const override {
    return Strikes(path) ? Error() : machine_.files().Stat(path);
  }
  absl::Status CheckAccess(const std::string& path) const override {
    return Strikes(path) ? Error() : machine_.files().CheckAccess(path);
  }
  absl::Status CheckOpen(const std::string& path) const override {
    return Strikes(path) ? Error() : machine_.files().CheckOpen(path);
  }

  absl::StatusOr<std::vector<std::string>> Find(
      std::span<const std::string_view> names, bool rocm) const override {
    return Strikes(names.front()) ? Error()
                                  : machine_.loader().Find(names, rocm);
  }
  absl::StatusOr<std::unique_ptr<Library>> Open(
      const std::string& path) const override {
    if (Strikes(path)) {
      MaybeEndProbe();
      return absl::FailedPreconditionError(path + ": invalid ELF header");
    }
    return std::make_unique<FaultyLibrary>(*this,
                                           *machine_.loader().Open(path));
  }

 private:
  // The backends look a function up for each call, so this counts calls.
  class FaultyLibrary final : public Library {
   public:
    FaultyLibrary(const FaultyHost& host, std::unique_ptr<Library> library)
        : host_(host), library_(std::move(library)) {}

    void* Symbol(const char* name) const override {
      const auto [symbol, is_first] =
          symbols_.try_emplace(name, library_->Symbol(name));
      if (symbol->second == nullptr || !host_.Strikes(name))
        return symbol->second;
      host_.MaybeEndProbe();
      // A function is missing from the start or not at all.
      if (host_.way_ == 0 && is_first) return symbol->second = nullptr;
      const bool returns_text =
          Contains(name, "Error") && !Contains(name, "cuGet");
      return returns_text ? reinterpret_cast<void*>(
                                +[]() -> const char* { return nullptr; })
                          : reinterpret_cast<void*>(+[] { return 999; });
    }
    std::vector<std::string> MappedFiles() const override {
      return library_->MappedFiles();
    }

   private:
    const FaultyHost& host_;
    std::unique_ptr<Library> library_;
    mutable std::map<std::string, void*> symbols_;
  };

  bool Strikes(std::string_view what) const {
    if (operations_++ != operation_) return false;
    failed_ = Cat(what, ", way ", way_);
    return true;
  }
  absl::Status Error() const {
    reported_error_ = way_ != 0;
    return OsError(
        std::array{"ENOENT", "EACCES", "EIO", "EPERM", "EMFILE"}[way_]);
  }
  void MaybeEndProbe() const {
    using enum ProbeOutcome::Ending;
    reported_error_ = true;
    if (way_ >= 2) EndProbe(std::array{kCrashed, kHung, kExited}[way_ - 2], 11);
  }

  const Host& machine_;
  const size_t operation_;
  const size_t way_;
  const InProcessRunner probes_;
  mutable size_t operations_ = 0;
  mutable std::string failed_;
  mutable bool reported_error_ = false;
};

struct Output final : Console {
  absl::Status Write(Stream stream, std::string_view bytes) override {
    (stream == Stream::kOutput ? out : error) += bytes;
    return absl::OkStatus();
  }
  bool IsTerminal(Stream) const override { return false; }

  // The words that look like a target, whether or not they are one.
  std::multiset<std::string_view> Targets() const {
    std::multiset<std::string_view> targets;
    for (const std::string_view word : Split(out, " \n\"*:,=")) {
      const bool intel = word.starts_with("bmg_") || word.starts_with("acm_") ||
                         word.starts_with("lnl_") || word == "pvc";
      if (intel || word.starts_with("sm_") ||
          (word.starts_with("gfx") && !word.starts_with("gfx_"))) {
        targets.insert(word);
      }
    }
    return targets;
  }

  int status = 0;
  std::string out;
  std::string error;
};

Output RunOn(const Host& host, const std::vector<std::string>& words) {
  Output output;
  output.status = RunCommandLine(words, host, output);
  return output;
}

void ExpectSurvival(const Output& healthy, const Output& faulty,
                    std::string_view fault, bool lists_targets) {
  EXPECT_NE(faulty.status, kExitBadInput) << faulty.error;
  const std::multiset<std::string_view> right = healthy.Targets();
  const std::multiset<std::string_view> given = faulty.Targets();
  for (const std::string_view target : given)
    EXPECT_TRUE(right.contains(target)) << "wrong target " << target;
  if (!lists_targets) return;
  EXPECT_LE(given.size(), right.size()) << "a GPU is listed twice";
  std::set<char> vendors_hit;
  for (const std::string_view target : right) {
    if (given.count(target) < right.count(target)) {
      vendors_hit.insert(target.starts_with("gfx") || target.starts_with("sm_")
                             ? target[0]
                             : 'i');
    }
  }
  if (Contains(fault, "/nodes/") || Contains(fault, "/devices/0")) {
    EXPECT_GE(given.size() + 1, right.size())
        << "one GPU's file cost other GPUs";
  } else if (!fault.starts_with("/sys/bus/pci/devices,")) {
    EXPECT_LE(vendors_hit.size(), 1) << "one fault cost two vendors' GPUs";
  }
  if (!vendors_hit.empty()) {
    EXPECT_NE(faulty.error, "") << "a GPU was lost in silence";
  }
}

// `info --json` ends with its findings.
void ExpectFindingForAnyChange(const Output& healthy, const Output& faulty) {
  const auto findings = [](const Output& output) {
    return output.out.substr(output.out.rfind("\"findings\":"));
  };
  EXPECT_TRUE(faulty.out == healthy.out ||
              findings(faulty) != findings(healthy))
      << "the answer changed, and no finding says why";
}

using FaultSweepTest = MachineTest;
GPUTWIN_ON_ALL_MACHINES(FaultSweepTest);

TEST_P(FaultSweepTest, NoFaultGivesACrashAWrongTargetOrASilentLoss) {
  const std::pair<std::vector<std::string>, bool> commands[] = {
      {{"gputwin", "arch"}, true},
      {{"gputwin", "arch", "--visible", "--features"}, true},
      {{"gputwin", "arch", "--source=pci"}, true},
      {{"rocm_agent_enumerator"}, true},
      {{"gputwin", "info"}, true},
      {{"gputwin", "info", "--json"}, false},
      {{"gputwin", "doctor"}, false},
      {{"gputwin", "check", "testdata/fuzz/ptx/kernel.ptx"}, false},
      {{"gputwin", "diff", GetParam()}, false},
      {{"gputwin", "capture", "-o", "-"}, false},
      {{"rocminfo"}, false},
      {{"llvm-offload-device-info"}, false},
  };
  size_t runs = 0;
  size_t possible = 0;
  for (const auto& [words, lists_targets] : commands) {
    const FaultyHost counter(host(), SIZE_MAX, 0);
    Output healthy = RunOn(counter, words);
    // A difference or a diagnosis may name any of the machine's GPUs.
    if (!lists_targets) healthy.out += RunOn(host(), {"gputwin", "arch"}).out;
    const size_t faults = counter.operations() * kWays;
    possible += faults;
    // A step with no factor in common with kWays goes through all the ways.
    const size_t step = std::getenv("GPUTWIN_FULL_SWEEP") != nullptr
                            ? 1
                            : faults / kSampleSize / kWays * kWays + 1;
    for (size_t fault = (runs + GetParam().size() + GetParam().back()) % step;
         fault < faults; fault += step, ++runs) {
      const FaultyHost faulty(host(), fault / kWays, fault % kWays);
      const Output output = RunOn(faulty, words);
      SCOPED_TRACE(Cat(Join(words, " "), " with a fault in ", faulty.failed()));
      ExpectSurvival(healthy, output, faulty.failed(), lists_targets);
      if (words.back() == "--json" && faulty.reported_error()) {
        ExpectFindingForAnyChange(healthy, output);
      }
    }
  }
  EXPECT_GT(runs, 0);
  std::printf("faults injected: %zu of %zu\n", runs, possible);
}

}  // namespace
}  // namespace gputwin
