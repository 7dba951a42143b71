#ifndef GPUTWIN_SRC_CAPTURE_REDACT_H_
#define GPUTWIN_SRC_CAPTURE_REDACT_H_

#include "src/snapshot/snapshot.h"

namespace gputwin {

// Makes a snapshot fit for a public bug report. It keeps only the variables,
// log lines and parts of paths that are known to concern GPUs, and replaces
// names and UUIDs, in raw bytes too. Equal values stay equal and distinct ones
// distinct in every spelling, and a prefix of a UUID in a variable selects the
// same GPUs as before. A second redaction changes nothing.
Snapshot Redact(Snapshot snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_REDACT_H_
