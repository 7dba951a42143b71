// Chooses the machine that a command looks at.

#ifndef GPUTWIN_TOOLS_CLI_MACHINE_OPTION_H_
#define GPUTWIN_TOOLS_CLI_MACHINE_OPTION_H_

#include <memory>
#include <optional>
#include <string>

#include "src/capture/recording.h"
#include "src/snapshot/snapshot.h"
#include "tools/cli/command.h"

namespace gputwin {

// The value of --machine, or else of GPUTWIN_MACHINE. Nothing stands for the
// machine that this runs on.
std::optional<std::string> MachineName(const Invocation& invocation);

// Opens a file, a folder or a built-in machine, in that order, and applies
// --env and --fault to it.
absl::StatusOr<Recording> OpenRecording(const Invocation& invocation,
                                        const std::string& name);

// The whole machine as a value. A folder is swept for it.
Snapshot ToSnapshot(Recording recording);

// OpenRecording's result as a host; with no name, the machine that this runs
// on.
absl::StatusOr<std::shared_ptr<const Host>> OpenMachine(
    const Invocation& invocation, const std::optional<std::string>& name);

inline absl::StatusOr<std::shared_ptr<const Host>> OpenMachine(
    const Invocation& invocation) {
  return OpenMachine(invocation, MachineName(invocation));
}

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_CLI_MACHINE_OPTION_H_
