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

// The jobs that give that tree's merged folders, other than /dev, the real
// machine's entries.
absl::StatusOr<Jobs> MirrorJobs(bool has_nvidia_folder, Tree& tree);

// Then mounts those folders, which jobs may go on to fill. /dev has its real
// entries at once, since paths to libraries may lead through it.
absl::Status MountKernelFolders(Tree& tree);

// Keeps the command from changing a real file.
absl::Status MountReadOnly(const std::string& path);

absl::Status MountChanges(const Changes& changes, Tree& tree);

}  // namespace gputwin::sandbox

#endif  // GPUTWIN_FAKES_SANDBOX_NAMESPACE_H_
