// The makers of the GPUs that this program knows.

#ifndef GPUTWIN_SRC_BASE_VENDOR_H_
#define GPUTWIN_SRC_BASE_VENDOR_H_

#include <string_view>

namespace gputwin {

// In the order in which GPUs are listed.
enum class Vendor { kAmd, kNvidia, kIntel };
inline constexpr Vendor kVendors[] = {Vendor::kAmd, Vendor::kNvidia,
                                      Vendor::kIntel};

// Returns "AMD", "NVIDIA" or "Intel".
constexpr std::string_view VendorName(Vendor vendor) {
  switch (vendor) {
    case Vendor::kAmd:
      return "AMD";
    case Vendor::kNvidia:
      return "NVIDIA";
    case Vendor::kIntel:
      return "Intel";
  }
  return "";
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BASE_VENDOR_H_
