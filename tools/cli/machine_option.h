// Chooses the machine that a command looks at.

#ifndef GPUTWIN_TOOLS_CLI_MACHINE_OPTION_H_
#define GPUTWIN_TOOLS_CLI_MACHINE_OPTION_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "fakes/open_machine.h"
#include "src/inventory/inventory.h"
#include "tools/cli/command.h"

namespace gputwin {

// The value of --machine, or else of GPUTWIN_MACHINE. Nothing stands for the
// machine that this runs on.
std::optional<std::string> MachineName(const Invocation& invocation);

// What --env and --fault say. Its notes go to standard error.
absl::StatusOr<OpenOptions> OpenOptionsOf(const Invocation& invocation);

// Opens the machine with those options. No name stands for the machine that
// this runs on.
absl::StatusOr<std::shared_ptr<const Host>> HostFor(
    const Invocation& invocation, const std::optional<std::string>& name);

inline absl::StatusOr<std::shared_ptr<const Host>> HostFor(
    const Invocation& invocation) {
  return HostFor(invocation, MachineName(invocation));
}

// The name is empty for the machine that this runs on.
using MachineVisitor = absl::FunctionRef<void(const std::string& name,
                                              const Host&, const Inventory&)>;

// Surveys every --machine, or else the default one. Says on standard error
// which machine has no GPU, and which targets are unknown or inferred.
absl::Status SurveyMachines(Invocation& invocation, MachineVisitor visit);

// What starts a message about one of several machines.
std::string MessagePrefix(const std::string& machine);

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_CLI_MACHINE_OPTION_H_
