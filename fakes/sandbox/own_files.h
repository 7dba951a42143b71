// gputwin's executable and its shared fakes. Simulated programs and libraries
// are links to these, so a command must not be able to change them.

#ifndef GPUTWIN_FAKES_SANDBOX_OWN_FILES_H_
#define GPUTWIN_FAKES_SANDBOX_OWN_FILES_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "fakes/sandbox/tree.h"
#include "src/host/local_files.h"

namespace gputwin::sandbox {

inline constexpr char kAuditLibrary[] = "/libgputwin_audit.so";
inline constexpr char kPreloadLibrary[] = "/libgputwin_preload.so";

struct OwnFiles {
  std::string executable;
  std::string fakes;  // A folder.
};

// Looks for the fakes where a release and where Bazel put them.
absl::StatusOr<OwnFiles> FindOwnFiles();

// As MapFile, but the error names the file.
absl::StatusOr<std::unique_ptr<MappedFile>> MapOwnFile(const std::string& path);

// Inside a mount namespace, makes the files read-only.
absl::Status ProtectOwnFiles(const OwnFiles& own);

// Without a namespace, returns copies in the tree. Where the tree's file system
// runs no programs, it returns the files themselves.
absl::StatusOr<OwnFiles> CopyOwnFiles(const OwnFiles& own, Tree& tree);

}  // namespace gputwin::sandbox

#endif  // GPUTWIN_FAKES_SANDBOX_OWN_FILES_H_
