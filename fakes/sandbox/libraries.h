// Puts the shared fakes in the place of the vendors' libraries.

#ifndef GPUTWIN_FAKES_SANDBOX_LIBRARIES_H_
#define GPUTWIN_FAKES_SANDBOX_LIBRARIES_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "fakes/sandbox/machine_files.h"

namespace gputwin::sandbox {

// In the tree: the libraries that the machine has, under their usual names.

// Nothing if there is no such file.
std::optional<std::string> RealPath(const std::string& path);

// Fills kLibraryFolder from the folder `fakes`, and adds to `changes` the
// libraries' usual places. `real` gets each name under which this machine has a
// vendor's library: it is to be absent, or to lead to the fake.
absl::Status WriteLibraries(const Snapshot& machine, const std::string& fakes,
                            Tree& tree, Changes& changes, Changes& real);

}  // namespace gputwin::sandbox

#endif  // GPUTWIN_FAKES_SANDBOX_LIBRARIES_H_
