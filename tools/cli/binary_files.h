// Finds and reads the binaries that the user named.

#ifndef GPUTWIN_TOOLS_CLI_BINARY_FILES_H_
#define GPUTWIN_TOOLS_CLI_BINARY_FILES_H_

#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "src/report/check_report.h"

namespace gputwin {

struct FoundFile {
  std::string path;
  // It came from a folder, so it need not be a binary.
  bool is_from_folder = false;
  // Why it could not be examined or listed.
  absl::Status status;
};

// Replaces each folder by the regular files under it, in the order of their
// names. Inside a folder, a link is followed only to a file outside the folder.
std::vector<FoundFile> FindFiles(std::span<const std::string> paths);

// Calls `visit` for the file, or for each binary in a wheel, without verdicts.
// A file from a folder that is in no known format is passed over. "-" is
// standard input.
void ReadBinaries(const FoundFile& file,
                  absl::FunctionRef<void(CheckedFile)> visit);

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_CLI_BINARY_FILES_H_
