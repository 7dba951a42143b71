#include "tools/cli/machine_option.h"

#include "fakes/built_in.h"
#include "fakes/faults.h"
#include "fakes/simulated_host.h"
#include "src/base/text.h"
#include "src/capture/sweep.h"

namespace gputwin {
namespace {

absl::Status ApplyChanges(const Invocation& invocation, Snapshot& snapshot) {
  for (const std::string& setting : invocation.Values("env")) {
    const size_t equals = setting.find('=');
    const std::string name = setting.substr(0, equals);
    if (name.empty()) {
      return absl::InvalidArgumentError(
          Cat("--env is \"", setting, "\"; expected NAME=VALUE"));
    }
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

// A name can be both a built-in machine and a file, such as a folder for the
// results of a run. The file wins if it is a recording.
absl::StatusOr<Recording> FindRecording(const Invocation& invocation,
                                        const std::string& name) {
  absl::StatusOr<Recording> recording = ReadRecording(name);
  if (recording.ok()) {
    if (BuiltInMachine(name).ok()) {
      invocation.Say(Cat("note: reading ./", name,
                         ", not the built-in machine of that name"));
    }
    return recording;
  }
  const absl::Status& error = recording.status();
  absl::StatusOr<Snapshot> built_in = BuiltInMachine(name);
  if (built_in.ok()) {
    if (!absl::IsNotFound(error) && !IsNoDump(error)) {
      invocation.Say(
          Cat("note: using the built-in machine, not ./", error.message()));
    }
    return Recording{*std::move(built_in)};
  }
  if (!absl::IsNotFound(error)) return error;
  if (!absl::IsNotFound(built_in.status())) return built_in.status();
  return absl::NotFoundError(Cat(name,
                                 ": no such file, and no built-in machine of "
                                 "that name; 'gputwin machines' lists them"));
}

}  // namespace

absl::StatusOr<Recording> OpenRecording(const Invocation& invocation,
                                        const std::string& name) {
  absl::StatusOr<Recording> recording = FindRecording(invocation, name);
  if (!recording.ok()) return recording;
  // A fault changes a snapshot, which a folder does not have yet.
  if (invocation.Has("fault"))
    recording = Recording{ToSnapshot(*std::move(recording))};
  if (absl::Status status = ApplyChanges(invocation, recording->snapshot);
      !status.ok()) {
    return status;
  }
  return recording;
}

Snapshot ToSnapshot(Recording recording) {
  if (recording.files == nullptr) return std::move(recording.snapshot);
  // Nothing on a simulated machine takes time.
  return Sweep(
      SimulatedHost(std::move(recording.snapshot), std::move(recording.files)),
      std::chrono::milliseconds(0));
}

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
  absl::StatusOr<Recording> recording = OpenRecording(invocation, *name);
  if (!recording.ok()) return recording.status();
  return std::make_shared<SimulatedHost>(std::move(recording->snapshot),
                                         std::move(recording->files));
}

}  // namespace gputwin
