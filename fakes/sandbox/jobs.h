// Writes a tree with two processors, since most of a run's start goes to the
// system calls that make its entries.

#ifndef GPUTWIN_FAKES_SANDBOX_JOBS_H_
#define GPUTWIN_FAKES_SANDBOX_JOBS_H_

#include <functional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "fakes/sandbox/tree.h"

namespace gputwin::sandbox {

// Each writes entries that no other touches, in folders that exist or are its
// own, through the tree that it is given.
using Jobs = std::vector<std::function<void(Tree&)>>;

// Calls `own_work` in this thread, and each job in this one or in a second,
// which has a branch of the tree. Returns the first error.
absl::Status RunJobs(const Jobs& jobs, Tree& tree,
                     absl::FunctionRef<absl::Status()> own_work);

}  // namespace gputwin::sandbox

#endif  // GPUTWIN_FAKES_SANDBOX_JOBS_H_
