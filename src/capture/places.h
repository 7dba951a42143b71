// Where Linux keeps what tells about GPUs.

#ifndef GPUTWIN_SRC_CAPTURE_PLACES_H_
#define GPUTWIN_SRC_CAPTURE_PLACES_H_

#include <optional>
#include <string>
#include <string_view>

#include "src/base/pci_address.h"

namespace gputwin {

inline constexpr char kKfdFolder[] = "/sys/devices/virtual/kfd/kfd";
inline constexpr char kKfdLink[] = "/sys/class/kfd/kfd";
inline constexpr char kKfdLinkTarget[] = "../../devices/virtual/kfd/kfd";
inline constexpr char kPciDevices[] = "/sys/bus/pci/devices";
inline constexpr char kNvidiaFolder[] = "/proc/driver/nvidia";

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_PLACES_H_
