#ifndef GPUTWIN_SRC_CAPTURE_REDACTION_KEEP_NEEDED_H_
#define GPUTWIN_SRC_CAPTURE_REDACTION_KEEP_NEEDED_H_

#include "src/snapshot/snapshot.h"

namespace gputwin {

// Removes or replaces all text that a diagnosis does not need. UUIDs stay.
void KeepNeededText(Snapshot& snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_REDACTION_KEEP_NEEDED_H_
