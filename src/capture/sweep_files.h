#ifndef GPUTWIN_SRC_CAPTURE_SWEEP_FILES_H_
#define GPUTWIN_SRC_CAPTURE_SWEEP_FILES_H_

#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Fills `snapshot.files` with the files that tell about GPUs, which are listed
// in docs/capture-format.md. It reads a device's attributes from a fixed list,
// wakes no GPU and opens no device node. The snapshot's user and environment,
// if it has them, choose some of the files.
void SweepFiles(const FileSystem& files, Snapshot& snapshot,
                bool readings = false);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_SWEEP_FILES_H_
