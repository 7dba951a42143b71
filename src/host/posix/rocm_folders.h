// The library folders of ROCm installs that the system's loader may not know.

#ifndef GPUTWIN_SRC_HOST_POSIX_ROCM_FOLDERS_H_
#define GPUTWIN_SRC_HOST_POSIX_ROCM_FOLDERS_H_

#include <string>
#include <vector>

namespace gputwin::posix {

// Those of the installs that ROCM_PATH and HIP_PATH name, then of /opt/rocm,
// then of the others in /opt, newest first, and last of those that pip has
// installed. Some may not exist.
std::vector<std::string> RocmFolders();

}  // namespace gputwin::posix

#endif  // GPUTWIN_SRC_HOST_POSIX_ROCM_FOLDERS_H_
