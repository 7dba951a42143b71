// Chooses the faults that a command can meet, from a trace of it on the healthy
// machine.

#ifndef GPUTWIN_FAKES_MATRIX_FAULT_CHOICE_H_
#define GPUTWIN_FAKES_MATRIX_FAULT_CHOICE_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "src/snapshot/snapshot.h"

namespace gputwin::matrix {

// "all", "situations", "calls" and "files".
std::vector<std::string> FaultSetNames();
bool NamesFaultSet(std::string_view word);

// Why that fault, which may have a timing, cannot strike the machine.
absl::Status CheckFault(const std::string& fault, const Snapshot& machine);

// `wanted` holds faults and names of sets, and `trace` lines as `gputwin run
// --trace-reads` writes them. A set leaves out the faults in which a library
// itself crashes, hangs or exits, since no caller could be blamed for those.
std::vector<std::string> FaultsMet(std::span<const std::string> wanted,
                                   const Snapshot& machine,
                                   std::span<const std::string> trace);

}  // namespace gputwin::matrix

#endif  // GPUTWIN_FAKES_MATRIX_FAULT_CHOICE_H_
