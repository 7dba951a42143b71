// Starts the command.

#ifndef GPUTWIN_FAKES_SANDBOX_PROCESS_H_
#define GPUTWIN_FAKES_SANDBOX_PROCESS_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"

namespace gputwin::sandbox {

// Keeps the programs that this process starts from passing over file modes, as
// root's would.
void ObeyFileModes();

// Returns only if the command cannot be started, with the cause in errno.
void ExecCommand(const std::vector<std::string>& command);

// Runs `start` in a child, whose exit status it gives, and passes signals on to
// it. Then calls `clean_up`, and returns that status or dies as the child did.
// Returns -1, with errno, if there can be no child.
int Supervise(absl::FunctionRef<int()> start,
              absl::FunctionRef<void()> clean_up);

// Follows no link.
void RemoveFolder(const std::string& path);

}  // namespace gputwin::sandbox

#endif  // GPUTWIN_FAKES_SANDBOX_PROCESS_H_
