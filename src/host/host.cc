#include "src/host/host.h"

namespace gputwin {

std::optional<std::string> Environment::Get(std::string_view name) const {
  const absl::StatusOr<Variables> variables = GetVariables(name);
  if (!variables.ok()) return std::nullopt;
  const auto found = variables->find(name);
  if (found == variables->end()) return std::nullopt;
  return found->second;
}

}  // namespace gputwin
