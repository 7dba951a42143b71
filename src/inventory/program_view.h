// The GPUs as the tools that gputwin stands in for see them, each with the
// visibility variables applied as that tool has them applied.

#ifndef GPUTWIN_SRC_INVENTORY_PROGRAM_VIEW_H_
#define GPUTWIN_SRC_INVENTORY_PROGRAM_VIEW_H_

#include <chrono>

#include "src/inventory/inventory.h"

namespace gputwin {

// rocminfo's view. `Source(source::kHsa)` has the system's attributes and the
// agents that are no GPUs. Where no HSA runtime is installed, all comes from
// KFD, under the same "hsa." names as far as KFD tells them.
//
// With `packed`, a runtime's attributes are in its `packed_agents` instead of
// its facts, which is several times faster.
Inventory HsaView(const Host& host, std::chrono::milliseconds timeout,
                  bool packed = false);

// llvm-offload-device-info's view: the above and CUDA's, with UIDs.
Inventory OffloadView(const Host& host, std::chrono::milliseconds timeout);

// rocm_agent_enumerator's view, where no target list applies: KFD, or else the
// PCI ids if they name every AMD GPU, or else the runtime.
Inventory EnumeratorView(const Host& host, std::chrono::milliseconds timeout);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_PROGRAM_VIEW_H_
