#ifndef GPUTWIN_SRC_CAPTURE_REDACT_H_
#define GPUTWIN_SRC_CAPTURE_REDACT_H_

#include "src/snapshot/snapshot.h"

namespace gputwin {

// Replaces host and user names, home folders, serial numbers and UUIDs, in raw
// bytes too. Equal values stay equal and distinct ones distinct in every
// spelling, and a prefix of a UUID in a variable selects the same GPUs as
// before. A second redaction changes nothing.
Snapshot Redact(Snapshot snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_REDACT_H_
