#ifndef GPUTWIN_SRC_INVENTORY_PLATFORM_H_
#define GPUTWIN_SRC_INVENTORY_PLATFORM_H_

#include <vector>

#include "src/device/device.h"
#include "src/host/host.h"

namespace gputwin {
namespace fact {

inline constexpr Key<std::string> kOs{"os"};
inline constexpr Key<std::string> kKernel{"kernel"};
inline constexpr Key<bool> kWsl{"wsl"};
inline constexpr Key<bool> kContainer{"container"};
// The kernel module's version.
inline constexpr Key<std::string> kNvidiaDriver{"driver.nvidia"};
inline constexpr Key<bool> kNvidiaOpenModule{"driver.nvidia_open"};
// Only AMD's own package of the module has a version.
inline constexpr Key<std::string> kAmdgpuDriver{"driver.amdgpu"};
inline constexpr Key<std::string> kRocm{"rocm"};  // Of /opt/rocm.

}  // namespace fact

// The facts above, as far as the host tells them.
// Adds a note for each file that is there and cannot be read.
Facts ReadPlatform(const Host& host, std::vector<Finding>& findings);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_INVENTORY_PLATFORM_H_
