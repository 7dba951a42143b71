// Where Linux keeps what tells about GPUs.

#ifndef GPUTWIN_SRC_CAPTURE_PLACES_H_
#define GPUTWIN_SRC_CAPTURE_PLACES_H_

#include <optional>
#include <string>
#include <string_view>

namespace gputwin {

inline constexpr char kKfdFolder[] = "/sys/devices/virtual/kfd/kfd";
inline constexpr char kKfdLink[] = "/sys/class/kfd/kfd";
inline constexpr char kKfdLinkTarget[] = "../../devices/virtual/kfd/kfd";
inline constexpr char kPciDevices[] = "/sys/bus/pci/devices";
inline constexpr char kNvidiaFolder[] = "/proc/driver/nvidia";

struct PciLocation {
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned device = 0;
  unsigned function = 0;

  // Reads "0000:03:00.0", with a domain of any length or none.
  static std::optional<PciLocation> Parse(std::string_view text);
  // As sysfs spells it.
  std::string ToString() const;

  bool operator==(const PciLocation&) const = default;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_PLACES_H_
