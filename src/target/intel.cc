#include "src/target/intel.h"

#include "src/base/text.h"
#include "src/target/pci_ids.h"
#include "src/target/product_name.h"

namespace gputwin {
namespace {

constexpr IntelIp kIps[] = {
    {9, 0, "skl"},       {9, 1, "kbl"},       {9, 2, "cfl"},
    {9, 3, "apl"},       {9, 4, "glk"},       {9, 5, "whl"},
    {9, 6, "aml"},       {9, 7, "cml"},       {11, 0, "icllp"},
    {11, 1, "lkf"},      {11, 2, "ehl"},      {12, 0, "tgllp"},
    {12, 1, "rkl"},      {12, 2, "adl_s"},    {12, 3, "adl_p"},
    {12, 4, "adl_n"},    {12, 10, "dg1"},     {12, 55, "acm_g10"},
    {12, 56, "acm_g11"}, {12, 57, "acm_g12"}, {12, 60, "pvc"},
    {12, 61, "pvc_vg"},  {12, 70, "mtl_u"},   {12, 71, "mtl_h"},
    {12, 74, "arl_h"},   {20, 1, "bmg_g21"},  {20, 2, "bmg_g31"},
    {20, 4, "lnl_m"},    {30, 0, "ptl_h"},    {30, 1, "ptl_u"},
    {30, 3, "wcl"},      {30, 4, "nvl_s"},    {30, 5, "nvl_u"},
    {35, 10, "nvl_p"},   {35, 11, "cri"},
};

constexpr int kArchitectureShift = 22;
constexpr int kReleaseShift = 14;

constexpr uint32_t VersionOf(const IntelIp& ip) {
  return uint32_t{ip.architecture} << kArchitectureShift | uint32_t{ip.release}
                                                               << kReleaseShift;
}

// A driver older than the product puts the PCI id in the name.
std::optional<PciGpu> GpuOfIdInName(std::string_view name) {
  const size_t start = name.find("[0x");
  if (start == std::string_view::npos) return std::nullopt;
  name.remove_prefix(start + 3);
  return FindPciGpu(
      PciIdOfVendor(Vendor::kIntel),
      DigitsValue<uint16_t>(TakeField(name, ']'), 16).value_or(0));
}

}  // namespace

std::span<const IntelIp> IntelIps() { return kIps; }

std::optional<std::string_view> IntelArchitecture(uint32_t ip_version) {
  for (const IntelIp& ip : kIps) {
    if (VersionOf(ip) >> kReleaseShift == ip_version >> kReleaseShift)
      return ip.name;
  }
  return std::nullopt;
}

std::optional<uint32_t> IntelIpVersionOfArchitecture(std::string_view name) {
  for (const IntelIp& ip : kIps) {
    if (name == ip.name) return VersionOf(ip);
  }
  return std::nullopt;
}

std::string_view IntelKernelDriver(std::string_view architecture) {
  constexpr uint32_t kXe2 = 20;
  const uint32_t version =
      IntelIpVersionOfArchitecture(architecture).value_or(0);
  return version >> kArchitectureShift >= kXe2 ? "xe" : "i915";
}

std::optional<uint32_t> IntelIpVersionFromProductName(std::string_view name) {
  if (const std::optional<PciGpu> gpu = GpuOfIdInName(name)) {
    return IntelIpVersionOfArchitecture(gpu->target);
  }
  return IntelIpVersionOfArchitecture(
      TargetOfProductName(Vendor::kIntel, name).value_or(""));
}

}  // namespace gputwin
