// Ways to break a simulated machine, written as for --fault:
//
//   Snapshot machine = *BuiltInMachine("h100");
//   ASSERT_TRUE(ApplyFault("call-fails:cuInit:803", machine).ok());

#ifndef GPUTWIN_FAKES_FAULTS_H_
#define GPUTWIN_FAKES_FAULTS_H_

#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

struct FaultKind {
  std::string_view usage;  // Such as "file-missing:PATH".
  std::string_view effect;
  absl::Status (*apply)(std::string_view argument, Snapshot& snapshot);
};

std::span<const FaultKind> FaultKinds();

// A fault that would change nothing, such as one in a library that the machine
// lacks, is an error, so that no test passes by a misspelling.
absl::Status ApplyFault(std::string_view fault, Snapshot& snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_FAULTS_H_
