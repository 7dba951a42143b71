#include "tools/cli/machine_option.h"

#include "src/base/text.h"
#include "src/report/target_list.h"

namespace gputwin {

std::optional<std::string> MachineName(const Invocation& invocation) {
  if (invocation.Has("machine")) return invocation.Value("machine");
  std::optional<std::string> name =
      invocation.system().environment().Get("GPUTWIN_MACHINE");
  return name == "" ? std::nullopt : name;
}

absl::StatusOr<OpenOptions> OpenOptionsOf(const Invocation& invocation) {
  OpenOptions options{.faults = invocation.Values("fault"),
                      .note =
                          [&invocation](std::string_view text) {
                            invocation.Say(Cat("note: ", text));
                          },
                      .settings = invocation.Values("set")};
  for (const std::string& setting : invocation.Values("env")) {
    const size_t equals = setting.find('=');
    const std::string name = setting.substr(0, equals);
    if (name.empty()) {
      return absl::InvalidArgumentError(
          Cat("--env is \"", setting, "\"; expected NAME=VALUE"));
    }
    options.variables[name] = equals == std::string::npos
                                  ? std::nullopt
                                  : std::optional(setting.substr(equals + 1));
  }
  return options;
}

absl::StatusOr<std::shared_ptr<const Host>> HostFor(
    const Invocation& invocation, const std::optional<std::string>& name) {
  if (name) {
    const absl::StatusOr<OpenOptions> options = OpenOptionsOf(invocation);
    if (!options.ok()) return options.status();
    return OpenMachine(*name, *options);
  }
  if (invocation.Has("env") || invocation.Has("fault") ||
      invocation.Has("set")) {
    return absl::InvalidArgumentError(Cat(
        invocation.Has("set") ? "--set changes" : "--env and --fault change",
        " a simulated machine; name one with --machine"));
  }
  // A pointer that owns nothing.
  return std::shared_ptr<const Host>(std::shared_ptr<void>(),
                                     &invocation.system());
}

std::string MessagePrefix(const std::string& machine) {
  return Cat(machine.empty() ? "this machine" : machine, ": ");
}

absl::Status SurveyMachines(Invocation& invocation, MachineVisitor visit) {
  const std::vector<std::string> given = invocation.Values("machine");
  std::vector<std::optional<std::string>> names(given.begin(), given.end());
  if (names.empty()) names.push_back(MachineName(invocation));
  for (const std::optional<std::string>& name : names) {
    const auto host = HostFor(invocation, name);
    if (!host.ok()) return host.status();
    const Inventory inventory = Survey(**host, invocation.timeout());
    const std::string prefix = MessagePrefix(name.value_or(""));
    invocation.SayProblems(inventory.findings);
    invocation.SayEach(inventory.provenance.gaps, prefix);
    invocation.SayEach(UncertainTargetNotes(inventory), prefix);
    visit(name.value_or(""), **host, inventory);
  }
  return absl::OkStatus();
}

}  // namespace gputwin
