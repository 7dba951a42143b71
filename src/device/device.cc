#include "src/device/device.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "src/base/text.h"
#include "src/target/amd.h"

namespace gputwin {

std::string Device::TargetWithFeatures() const {
  if (vendor != Vendor::kAmd) return target();
  return AmdTargetId{target(), facts.Get(fact::kSramecc),
                     facts.Get(fact::kXnack)}
      .ToString();
}

std::string Device::Label() const {
  std::string name = target();
  if (name.empty()) name = std::string(VendorName(vendor)) + " GPU";
  const std::optional<std::string> address = facts.Get(fact::kPciAddress);
  return absl::StrCat(name, address ? " at " : "", address.value_or(""));
}

std::string_view SeverityName(Severity severity) {
  switch (severity) {
    case Severity::kNote:
      return "note";
    case Severity::kWarning:
      return "warning";
    case Severity::kError:
      break;
  }
  return "error";
}

bool ProbeResult::NamesGpu() const {
  return std::ranges::any_of(
      devices, [](const Device& device) { return !device.target().empty(); });
}

const Finding* ProbeResult::Find(std::string_view code) const {
  const auto found = std::ranges::find(findings, code, &Finding::code);
  return found == findings.end() ? nullptr : &*found;
}

std::string FormatPciAddress(std::optional<uint64_t> domain, uint64_t bus,
                             uint64_t device, uint64_t function) {
  return absl::StrCat(domain ? absl::StrCat(HexDigits(*domain, 4), ":") : "",
                      HexDigits(bus, 2), ":", HexDigits(device, 2), ".",
                      function);
}

std::string FormatPciLocation(std::optional<uint64_t> domain,
                              uint64_t location) {
  return FormatPciAddress(domain, location >> 8 & 255, location >> 3 & 31,
                          location & 7);
}

}  // namespace gputwin
