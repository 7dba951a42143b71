// What this build is. The definitions are generated, so that a new commit
// recompiles nothing else.

#ifndef GPUTWIN_TOOLS_RELEASE_STAMP_H_
#define GPUTWIN_TOOLS_RELEASE_STAMP_H_

namespace gputwin {

extern const char kVersion[];
// Ends in "-dirty" if files were changed. "unknown" without --config=stamp.
extern const char kCommit[];

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_RELEASE_STAMP_H_
