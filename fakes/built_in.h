// The built-in machines, which the files in fakes/machines describe.

#ifndef GPUTWIN_FAKES_BUILT_IN_H_
#define GPUTWIN_FAKES_BUILT_IN_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

struct BuiltInSummary {
  std::string name;
  std::string targets;  // Such as "gfx1036 gfx1100" or "gfx942*8".
  std::string description;
  // Of its products' figures: "recorded", "partly recorded" or "modelled".
  std::string figures;
  std::string source;  // Where those figures are published.
};

std::vector<BuiltInSummary> BuiltInMachines();

// `name` is a machine, a product or a target: "mi300x", "gfx1151". "mi300x:4"
// has four cards in place of the usual number; on a machine with several
// products, the count is that of the last one. "rtx3090:2+a100" joins machines.
// An unknown name gives NotFound, with the nearest names, and a count outside 1
// to 1024 InvalidArgument.
absl::StatusOr<Snapshot> BuiltInMachine(std::string_view name);

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_BUILT_IN_H_
