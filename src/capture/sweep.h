// Records a machine.

#ifndef GPUTWIN_SRC_CAPTURE_SWEEP_H_
#define GPUTWIN_SRC_CAPTURE_SWEEP_H_

#include <chrono>
#include <span>

#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Records the files, variables and vendor libraries that docs/capture-format.md
// lists. It cannot fail: an error, a crash or a call that is still running
// after `timeout` is recorded as that. The result is not redacted.
Snapshot Sweep(const Host& host, std::chrono::milliseconds timeout);

// The same with the readings, which differ from one moment to the next.
Snapshot SweepWithReadings(const Host& host, std::chrono::milliseconds timeout);

// The probes that Sweep runs.
std::span<const Probe> CaptureProbes();

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_SWEEP_H_
