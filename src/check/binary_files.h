// Finds and reads the binaries that the user named.

#ifndef GPUTWIN_SRC_CHECK_BINARY_FILES_H_
#define GPUTWIN_SRC_CHECK_BINARY_FILES_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "src/check/binary.h"

namespace gputwin {

struct FoundFile {
  std::string path;
  // It came from a folder, so it need not be a binary.
  bool is_from_folder = false;
  // Why it could not be examined or listed.
  absl::Status status;
};

// A file, or a member of a wheel.
struct ScannedFile {
  std::string path;
  std::optional<std::string> member;
  absl::Status status;  // Why it could not be read.
  // It is named "PATH" or "PATH(MEMBER)". The libraries that it needs are read
  // only from a file on disk.
  Binary binary;
};

// Replaces each folder by the regular files under it, in the order of their
// names. Inside a folder, a link is followed only to a file outside the folder.
std::vector<FoundFile> FindFiles(std::span<const std::string> paths);

// Calls `visit` for the file, or for each binary in a wheel.
// A file from a folder that is in no known format is passed over. "-" is
// standard input.
void ReadBinaries(const FoundFile& file,
                  absl::FunctionRef<void(ScannedFile)> visit);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CHECK_BINARY_FILES_H_
