// Intel's GPU architectures.

#ifndef GPUTWIN_SRC_TARGET_INTEL_H_
#define GPUTWIN_SRC_TARGET_INTEL_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace gputwin {

// The first two parts of a Level Zero IP version, and ocloc's name for them
// with underscores for dashes.
struct IntelIp {
  uint8_t architecture;
  uint8_t release;
  char name[8];
};

// Every architecture since Gen9, oldest first.
std::span<const IntelIp> IntelIps();

// Names a Level Zero `ipVersion`: 0x05004000 gives "bmg_g21". The stepping is
// ignored. Returns nothing for a version that the table lacks.
std::optional<std::string_view> IntelArchitecture(uint32_t ip_version);

// The inverse of IntelArchitecture, with stepping 0.
std::optional<uint32_t> IntelIpVersionOfArchitecture(std::string_view name);

// Returns the Linux module that takes such a GPU by default: "xe" from Xe2 on,
// and "i915" for any other name.
std::string_view IntelKernelDriver(std::string_view architecture);

// Returns the IP version, with stepping 0, of a product as the runtimes name
// it: "Intel(R) Arc(TM) A770 Graphics" or "Intel(R) Graphics [0x56a0]". Returns
// nothing for a name that several architectures share.
std::optional<uint32_t> IntelIpVersionFromProductName(std::string_view name);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_TARGET_INTEL_H_
