// The built-in machines. Each is modelled from published specifications.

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
};

std::vector<BuiltInSummary> BuiltInMachines();

// `name` is "mi300x", or "mi300x:4" for four cards in place of the usual
// number. On a machine with several products, the count is that of the last
// one. An unknown name gives NotFound, and a count outside 1 to 1024
// InvalidArgument.
absl::StatusOr<Snapshot> BuiltInMachine(std::string_view name);

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_BUILT_IN_H_
