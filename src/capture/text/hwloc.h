#ifndef GPUTWIN_SRC_CAPTURE_TEXT_HWLOC_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_HWLOC_H_

#include "src/capture/xml.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Adds the GPUs of the XML that `lstopo` writes, to the views of the machine
// that no other report has given.
void ReadHwloc(const Xml& topology, Snapshot& snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_HWLOC_H_
