// What a user learns from a recording, for the tests of its readers.

#ifndef GPUTWIN_TOOLS_TESTING_RECORDINGS_OUTCOME_H_
#define GPUTWIN_TOOLS_TESTING_RECORDINGS_OUTCOME_H_

#include <ostream>
#include <string>
#include <string_view>

namespace gputwin {

struct Outcome {
  std::string targets;   // In order, between spaces.
  std::string messages;  // The gaps and warnings, or why it was refused.
};

// Reads `bytes` as `gputwin arch` would. If no driver lists a GPU, the targets
// are those of the PCI bus.
Outcome OutcomeOf(std::string_view bytes);

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_TESTING_RECORDINGS_OUTCOME_H_
