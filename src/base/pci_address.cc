#include "src/base/pci_address.h"

#include "src/base/text.h"

namespace gputwin {

std::optional<PciAddress> PciAddress::Parse(std::string_view text) {
  constexpr size_t kShortest = sizeof "03:00.0" - 1;
  if (text.size() < kShortest) return std::nullopt;
  const std::string_view tail = text.substr(text.size() - kShortest);
  std::string_view head = text.substr(0, text.size() - kShortest);
  if (tail[2] != ':' || tail[5] != '.') return std::nullopt;
  if (!head.empty() && (!head.ends_with(':') || head.size() > 9))
    return std::nullopt;
  head = head.empty() ? "0" : head.substr(0, head.size() - 1);
  const auto domain = ParseNumber(head, 16);
  const auto bus = ParseNumber(tail.substr(0, 2), 16);
  const auto device = ParseNumber(tail.substr(3, 2), 16);
  const auto function = ParseNumber(tail.substr(6), 8);
  if (!domain || !bus || !device || !function) return std::nullopt;
  return PciAddress{static_cast<unsigned>(*domain), static_cast<unsigned>(*bus),
                    static_cast<unsigned>(*device),
                    static_cast<unsigned>(*function)};
}

std::string PciAddress::ToString() const {
  return Cat(HexDigits(domain, 4), ":", HexDigits(bus, 2), ":",
             HexDigits(device, 2), ".", HexDigits(function));
}

}  // namespace gputwin
