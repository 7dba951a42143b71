#ifndef GPUTWIN_SRC_BASE_PCI_ADDRESS_H_
#define GPUTWIN_SRC_BASE_PCI_ADDRESS_H_

#include <optional>
#include <string>
#include <string_view>

namespace gputwin {

struct PciAddress {
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned device = 0;
  unsigned function = 0;

  // Reads "0000:03:00.0", in either case, with a domain of up to 8 digits or
  // none.
  static std::optional<PciAddress> Parse(std::string_view text);
  // As sysfs spells it.
  std::string ToString() const;

  bool operator==(const PciAddress&) const = default;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BASE_PCI_ADDRESS_H_
