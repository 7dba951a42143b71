#ifndef GPUTWIN_SRC_REPORT_OFFLOAD_INFO_H_
#define GPUTWIN_SRC_REPORT_OFFLOAD_INFO_H_

#include <string>

#include "src/inventory/inventory.h"

namespace gputwin {

// The output of llvm-offload-device-info 22, for an inventory from OffloadView.
// A value that no source gave is "Unknown".
std::string OffloadDeviceInfo(const Inventory& inventory);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_OFFLOAD_INFO_H_
