// What a program that uses the system host does first.

#ifndef GPUTWIN_SRC_HOST_PROGRAM_START_H_
#define GPUTWIN_SRC_HOST_PROGRAM_START_H_

#include <span>
#include <string>
#include <vector>

#include "src/host/host.h"

namespace gputwin {

// Returns the program's name and arguments, in UTF-8 on Windows.
//
// Windows cannot fork, so there a probe runs in a second copy of the program.
// In that copy, this runs the one of `probes` that was asked for and does not
// return.
std::vector<std::string> StartProgram(int argc, char** argv,
                                      std::span<const Probe> probes);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_PROGRAM_START_H_
