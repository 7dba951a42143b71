// Windows has no sandbox.

#include "fakes/sandbox/sandbox.h"

namespace gputwin {

absl::StatusOr<int> RunOnMachine(const Snapshot&, const RunOptions&) {
  return absl::UnimplementedError(
      "run needs Linux; the other commands take a machine with --machine");
}

bool IsSimulatedUnderRun(std::string_view) { return false; }

}  // namespace gputwin
