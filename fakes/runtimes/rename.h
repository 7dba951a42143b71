// Rewrites a recorded AMD GPU as HSA_OVERRIDE_GFX_VERSION and HSA_XNACK would.
// An empty `processor` and an unset `xnack` each leave their part as it is.

#ifndef GPUTWIN_FAKES_RUNTIMES_RENAME_H_
#define GPUTWIN_FAKES_RUNTIMES_RENAME_H_

#include <optional>
#include <string>

#include "src/snapshot/snapshot.h"

namespace gputwin::fake {

void RenameHipDevice(Answers& device, const std::string& processor,
                     std::optional<bool> xnack);

// A renamed agent loses its generic ISA, which was another family's.
void RenameHsaAgent(Answers& agent, const std::string& processor,
                    std::optional<bool> xnack);

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_RUNTIMES_RENAME_H_
