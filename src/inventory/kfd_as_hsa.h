#ifndef GPUTWIN_SRC_INVENTORY_KFD_AS_HSA_H_
#define GPUTWIN_SRC_INVENTORY_KFD_AS_HSA_H_

#include "src/device/device.h"
#include "src/host/host.h"

namespace gputwin {

// Turns KFD's result, with all facts, into the one that the HSA backend would
// give. What only the runtime knows, such as its queue sizes, stays unknown.
ProbeResult KfdAsHsa(ProbeResult kfd, const FileSystem& files);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_KFD_AS_HSA_H_
