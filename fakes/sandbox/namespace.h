// Shows the simulated files at their real paths, in a private mount namespace.

#ifndef GPUTWIN_FAKES_SANDBOX_NAMESPACE_H_
#define GPUTWIN_FAKES_SANDBOX_NAMESPACE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "fakes/sandbox/machine_files.h"

namespace gputwin::sandbox {

// Moves this process into a mount namespace of its own, and returns a
// tree in memory that ends with it. An Unavailable error means that this is
// forbidden here, and that the process sees the files that it saw before.
absl::StatusOr<std::unique_ptr<Tree>> EnterNamespace();

// Gives that tree's merged folders the real machine's other entries, and mounts
// them in the place of the real ones.
absl::Status MountKernelFolders(bool has_nvidia_folder, Tree& tree);

// Keeps the command from changing a real file.
absl::Status MountReadOnly(const std::string& path);

absl::Status MountChanges(const Changes& changes, Tree& tree);

}  // namespace gputwin::sandbox

#endif  // GPUTWIN_FAKES_SANDBOX_NAMESPACE_H_
