#ifndef GPUTWIN_SRC_CAPTURE_LIBRARIES_SWEEP_LIBRARIES_H_
#define GPUTWIN_SRC_CAPTURE_LIBRARIES_SWEEP_LIBRARIES_H_

#include <chrono>

#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Fills `snapshot.libraries`, asking all libraries side by side. After a call
// that crashed or hung it starts the library again and leaves that call out, so
// that the other answers are still recorded.
void SweepLibraries(const Host& host, std::chrono::milliseconds timeout,
                    Snapshot& snapshot);

extern const Probe kSweepProbe;

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_LIBRARIES_SWEEP_LIBRARIES_H_
