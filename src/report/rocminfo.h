#ifndef GPUTWIN_SRC_REPORT_ROCMINFO_H_
#define GPUTWIN_SRC_REPORT_ROCMINFO_H_

#include <string>

#include "absl/status/status.h"
#include "src/inventory/inventory.h"

namespace gputwin {

struct RocminfoReport {
  std::string text;
  int exit_status = 0;
};

// The output of AMD's rocminfo, for an inventory from HsaView with its
// platform. `kfd_access` is what opening /dev/kfd gave, which explains a
// failure.
//
// A line that old versions lack is left out where its value is unknown; any
// other then says "Unknown".
RocminfoReport Rocminfo(const Inventory& inventory,
                        const absl::Status& kfd_access, bool colour);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_ROCMINFO_H_
