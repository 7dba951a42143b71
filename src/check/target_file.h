// The file in which an administrator lists the targets to compile for.

#ifndef GPUTWIN_SRC_CHECK_TARGET_FILE_H_
#define GPUTWIN_SRC_CHECK_TARGET_FILE_H_

#include <span>
#include <string>

#include "src/inventory/inventory.h"

namespace gputwin {

// The targets in the file that ROCM_TARGET_LST names, or else in the first of
// `default_paths` that exists. A file that cannot be read gives a finding.
Inventory ReadTargetFile(const Host& host,
                         std::span<const std::string> default_paths);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CHECK_TARGET_FILE_H_
