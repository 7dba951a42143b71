#include "fakes/sandbox/sandbox.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "fakes/sandbox/libraries.h"
#include "fakes/sandbox/namespace.h"
#include "fakes/sandbox/own_files.h"
#include "fakes/sandbox/process.h"
#include "fakes/shared/protocol.h"
#include "src/abi/variables.h"
#include "src/base/text.h"
#include "src/host/local_files.h"

namespace gputwin {
namespace sandbox {
namespace {

constexpr char kToolFolder[] = "/bin";
// Without a namespace: what keeps the loader from the real libraries.
constexpr char kShadowFolder[] = "/shadow";

// Older rocminfo asks lsmod whether amdgpu is loaded.
constexpr std::string_view kLsmod = R"(#!/bin/sh
echo 'Module                  Size  Used by'
for module in /sys/module/*; do
  [ ! -d "$module" ] || printf '%-23s 0  0\n' "${module##*/}"
done
)";

std::string Variable(const char* name) {
  const char* value = getenv(name);
  return value == nullptr ? "" : value;
}

void Prepend(const char* name, const std::string& entry) {
  const std::string rest = Variable(name);
  setenv(name, (rest.empty() ? entry : Cat(entry, ":", rest)).c_str(), 1);
}

// Inside another run, takes that one's tools and libraries off the lists.
void LeaveOuterRun() {
  const std::string outer = Variable(fake::kHomeVariable);
  if (outer.empty()) return;
  if (void* stop = dlsym(RTLD_DEFAULT, fake::kStopRedirecting))
    reinterpret_cast<void (*)()>(stop)();
  for (const char* name :
       {"PATH", "LD_AUDIT", "LD_LIBRARY_PATH", "LD_PRELOAD"}) {
    const std::string list = Variable(name);
    std::vector<std::string_view> entries = Split(list, ":");
    if (std::erase_if(entries, [&](std::string_view entry) {
          return fake::IsAtOrBelow(entry, outer);
        }) > 0) {
      setenv(name, Join(entries, ":").c_str(), 1);
    }
  }
}

bool SelectsGpus(std::string_view name) {
  return name.find('=') == name.npos &&
         (name == "HSA_XNACK" || abi::IsVisibilityVariable(name));
}

// The user's wishes come first, then this process's variables, then the
// machine's.
absl::Status SetVariables(const Snapshot& machine, const RunOptions& options) {
  for (const auto& [name, value] :
       machine.environment.value_or(StringMap<std::string>())) {
    if (SelectsGpus(name)) setenv(name.c_str(), value.c_str(), 0);
  }
  for (const auto& [name, value] : options.variables)
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  // It would take the tools on PATH to another machine.
  if (!options.variables.contains("GPUTWIN_MACHINE"))
    unsetenv("GPUTWIN_MACHINE");
  if (options.trace.empty()) return absl::OkStatus();

  std::string trace = options.trace;
  if (trace != "-") {
    const int empty = NamesOpenFile(trace) ? 0 : O_TRUNC;
    const int file =
        open(trace.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | empty, 0666);
    if (file < 0) return ErrnoError(trace);
    close(file);
    if (!trace.starts_with('/'))
      trace = Cat(RealPath(".").value_or("."), "/", trace);
  }
  setenv(fake::kTraceVariable, trace.c_str(), 1);
  return absl::OkStatus();
}

class Run {
 public:
  Run(const Snapshot& machine, const RunOptions& options, OwnFiles own)
      : machine_(machine), options_(options), own_(std::move(own)) {}

  absl::StatusOr<int> InNamespace(std::unique_ptr<Tree> tree) {
    WriteKernelFiles(machine_, NodeStandIn::kLinkToNull, *tree);
    absl::Status status = Mount(*tree);
    if (!status.ok()) return status;
    PrepareProcess(*tree);
    tree.reset();
    return Start();
  }

  absl::StatusOr<int> WithPreload() {
    // The loader's lists cannot hold these characters.
    std::string home = RealPath(Variable("TMPDIR")).value_or("/tmp");
    if (home.find_first_of(" :;$") != std::string::npos) home = "/tmp";
    home += "/gputwin-XXXXXX";
    if (mkdtemp(home.data()) == nullptr) return ErrnoError(home);
    if (absl::Status status = FillForPreload(home); !status.ok()) {
      RemoveFolder(home);
      return status;
    }
    const int status =
        Supervise([this] { return Start(); }, [&] { RemoveFolder(home); });
    if (status < 0) return ErrnoError("starting a process");
    return status;
  }

 private:
  absl::Status Mount(Tree& tree) {
    absl::Status status = MountKernelFolders(HasNvidiaFolder(machine_), tree);
    if (status.ok()) status = ProtectOwnFiles(own_);
    if (status.ok()) status = AddSoftware(tree);
    changes_.merge(real_libraries_);
    return status.ok() ? MountChanges(changes_, tree) : status;
  }

  absl::Status AddSoftware(Tree& tree) {
    AddSoftwareFiles(machine_, changes_);
    for (const std::string_view tool : options_.tools)
      tree.Link(Cat(kToolFolder, "/", tool), own_.executable);
    tree.File(Cat(kToolFolder, "/lsmod"), kLsmod, 0555);
    // Scripts start these by their full paths. A real install keeps its own.
    if (changes_.contains("/opt/rocm/.info/version") &&
        !RealPath("/opt/rocm")) {
      for (const char* tool : {"rocminfo", "rocm_agent_enumerator"}) {
        changes_[Cat("/opt/rocm/bin/", tool)] = {Change::Kind::kLink,
                                                 own_.executable};
      }
    }
    absl::Status status =
        WriteLibraries(machine_, own_.fakes, tree, changes_, real_libraries_);
    status.Update(tree.status());
    return status;
  }

  absl::Status FillForPreload(const std::string& home) {
    Tree tree(home);
    const absl::StatusOr<OwnFiles> copies = CopyOwnFiles(own_, tree);
    if (!copies.ok()) return copies.status();
    own_ = *copies;
    WriteKernelFiles(machine_, NodeStandIn::kEmptyFile, tree);
    if (absl::Status status = AddSoftware(tree); !status.ok()) return status;
    for (const std::string_view folder : fake::kMergedFolders) {
      LinkRealEntries(std::string(folder), std::string(folder),
                      Cat(fake::kRootFolder, folder), {}, tree);
    }
    // ld.so bypasses the preloaded wrappers, so hide each real library behind
    // an empty file of its name, which fails to load.
    for (const auto& [path, change] : real_libraries_) {
      WriteChange(Cat(kShadowFolder, "/", BaseName(path)),
                  change.kind == Change::Kind::kAbsent
                      ? Change{Change::Kind::kFile}
                      : change,
                  tree);
    }
    changes_.merge(real_libraries_);
    std::set<std::string> redirected = {home + kShadowFolder};
    for (const auto& [path, change] : changes_) {
      WriteChange(fake::kRootFolder + path, change, tree);
      // Where the real machine lacks the folders above it, they go too.
      std::string top = path;
      while (DirName(top).size() > 1 && !RealPath(std::string(DirName(top))))
        top.resize(DirName(top).size());
      redirected.insert(top);
    }
    tree.Link(kPreloadLibrary, own_.fakes + kPreloadLibrary);
    setenv(fake::kRedirectVariable, Join(redirected, ":").c_str(), 1);
    Prepend("LD_PRELOAD", home + kPreloadLibrary);
    Prepend("LD_LIBRARY_PATH", home + kShadowFolder);
    PrepareProcess(tree);
    return tree.status();
  }

  void PrepareProcess(Tree& tree) {
    // Without a driver, a program's own runtime gives the right answer.
    if (!options_.keep_cudart &&
        tree.Has(Cat(fake::kLibraryFolder, "/libcuda.so.1"))) {
      tree.Link(kAuditLibrary, own_.fakes + kAuditLibrary);
      Prepend("LD_AUDIT", tree.top() + kAuditLibrary);
    }
    setenv(fake::kHomeVariable, tree.top().c_str(), 1);
    Prepend("LD_LIBRARY_PATH", tree.top() + fake::kLibraryFolder);
    if (getenv("PATH") == nullptr) setenv("PATH", "/usr/bin:/bin", 1);
    Prepend("PATH", tree.top() + kToolFolder);
    if (tree.has_denied()) ObeyFileModes();
  }

  int Start() const {
    ExecCommand(options_.command);
    const absl::Status error = ErrnoError(options_.command.front());
    options_.say(Cat("error: ", error.message()));
    return absl::IsNotFound(error) ? 127 : 126;
  }

  const Snapshot& machine_;
  const RunOptions& options_;
  OwnFiles own_;
  Changes changes_;
  Changes real_libraries_;
};

}  // namespace
}  // namespace sandbox

absl::StatusOr<int> RunOnMachine(const Snapshot& machine,
                                 const RunOptions& options) {
  const absl::StatusOr<sandbox::OwnFiles> own = sandbox::FindOwnFiles();
  if (!own.ok()) return own.status();
  sandbox::LeaveOuterRun();
  if (absl::Status status = sandbox::SetVariables(machine, options);
      !status.ok()) {
    return status;
  }

  sandbox::Run run(machine, options, *own);
  if (options.isolation == Isolation::kPreload) return run.WithPreload();
  auto tree = sandbox::EnterNamespace();
  if (tree.ok()) return run.InNamespace(*std::move(tree));
  if (options.isolation == Isolation::kNamespace ||
      !absl::IsUnavailable(tree.status())) {
    return tree.status();
  }
  options.say(
      Cat("note: cannot make ", tree.status().message(),
          ". Using a preloaded library instead, which does not cover static "
          "programs, direct system calls, a cleared environment or a real "
          "GPU library loaded by its full path. --isolation=preload "
          "silences this."));
  return run.WithPreload();
}

bool IsSimulatedUnderRun(std::string_view path) {
  return fake::IsKernelPlace(path) || sandbox::IsSoftwareFile(path);
}

}  // namespace gputwin
