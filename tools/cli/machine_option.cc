#include "tools/cli/machine_option.h"

#include "fakes/built_in.h"
#include "fakes/faults.h"
#include "fakes/simulated_host.h"
#include "src/host/rooted_files.h"
#include "src/host/text.h"

namespace gputwin {
namespace {

absl::Status ApplyChanges(const Invocation& invocation, Snapshot& snapshot) {
  for (const std::string& setting : invocation.Values("env")) {
    const size_t equals = setting.find('=');
    const std::string name = setting.substr(0, equals);
    if (name.empty())
      return absl::InvalidArgumentError(
          Cat("--env is \"", setting, "\"; expected NAME=VALUE"));
    if (!snapshot.environment) snapshot.environment.emplace();
    snapshot.environment->erase(name);
    if (equals != std::string::npos)
      snapshot.environment->emplace(name, setting.substr(equals + 1));
  }
  for (const std::string& fault : invocation.Values("fault")) {
    if (absl::Status status = ApplyFault(fault, snapshot); !status.ok())
      return status;
  }
  return absl::OkStatus();
}

}  // namespace

std::optional<std::string> MachineName(const Invocation& invocation) {
  if (invocation.Has("machine")) return invocation.Value("machine");
  std::optional<std::string> name =
      invocation.system().environment().Get("GPUTWIN_MACHINE");
  return name == "" ? std::nullopt : name;
}

absl::StatusOr<std::shared_ptr<const Host>> OpenMachine(
    const Invocation& invocation, const std::optional<std::string>& name) {
  if (!name) {
    if (invocation.Has("env") || invocation.Has("fault")) {
      return absl::InvalidArgumentError(
          "--env and --fault change a simulated machine; name one with "
          "--machine");
    }
    return std::shared_ptr<const Host>(std::shared_ptr<void>(),
                                       &invocation.system());
  }
  Snapshot snapshot;
  std::unique_ptr<FileSystem> files;
  if (*name != "-" && absl::IsNotFound(LocalFiles().Stat(*name).status())) {
    absl::StatusOr<Snapshot> built_in = BuiltInMachine(*name);
    if (absl::IsNotFound(built_in.status())) {
      return absl::NotFoundError(
          Cat(*name,
              ": no such file, and no built-in machine of that name; 'gputwin "
              "machines' lists them"));
    }
    if (!built_in.ok()) return built_in.status();
    snapshot = *std::move(built_in);
  } else {
    snapshot.partial = true;
    files = NewRootedFileSystem(LocalFiles(), *name);
  }
  if (absl::Status status = ApplyChanges(invocation, snapshot); !status.ok())
    return status;
  return std::make_shared<SimulatedHost>(std::move(snapshot), std::move(files));
}

}  // namespace gputwin
