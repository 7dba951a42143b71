#ifndef GPUTWIN_SRC_BACKENDS_KFD_DETAILS_H_
#define GPUTWIN_SRC_BACKENDS_KFD_DETAILS_H_

#include <string>
#include <vector>

#include "src/backends/sysfs.h"

namespace gputwin {

// Adds all that a KFD node tells beyond its identity: every property as
// "kfd.KEY", its memory, its caches and its links.
void ReadKfdDetails(const FileSystem& files, const std::string& node,
                    const KfdProperties& properties, Device& device,
                    ProbeResult& result);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_KFD_DETAILS_H_
