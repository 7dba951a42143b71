#include "src/report/targets_report.h"

#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/report/json.h"
#include "src/report/table.h"
#include "src/target/amd.h"
#include "src/target/intel.h"
#include "src/target/nvidia.h"

namespace gputwin {
namespace {

using report::Finish;
using report::Json;
using report::NewReport;
using report::OrNull;

std::vector<std::string> VariantsOf(const NvidiaProcessor& row,
                                    const std::string& prefix) {
  std::vector<std::string> variants;
  if (row.has_specific) variants.push_back(prefix + "a");
  if (row.family != 0) variants.push_back(prefix + "f");
  return variants;
}

std::string FamilyOf(const NvidiaProcessor& row) {
  return row.family == 0 ? "" : Cat("sm_", row.family, "f");
}

std::string IpVersionOf(const IntelIp& ip) {
  return Cat(int{ip.architecture}, ".", int{ip.release});
}

std::string OrDash(std::string_view text) {
  return std::string(text.empty() ? "-" : text);
}

}  // namespace

std::string TargetTableText(bool colour) {
  Table amd({"AMD", "ELF machine", "Features", "Family"});
  for (const AmdProcessor& row : AmdProcessors()) {
    std::vector<std::string_view> features;
    if (row.sramecc) features.emplace_back("sramecc");
    if (row.xnack) features.emplace_back("xnack");
    amd.AddRow({Cat(row.name, row.is_retired ? " (retired)" : ""),
                Cat("0x", HexDigits(row.elf_mach)),
                OrDash(Join(features, ", ")), OrDash(row.generic_family)});
  }
  Table nvidia({"NVIDIA", "PTX", "Architecture", "Variants", "Family"});
  for (const NvidiaProcessor& row : NvidiaProcessors()) {
    const std::string name = Cat("sm_", row.sm);
    nvidia.AddRow({name, Cat("compute_", row.sm),
                   Cat(row.architecture, row.is_tegra ? " (Tegra)" : ""),
                   OrDash(Join(VariantsOf(row, name), ", ")),
                   OrDash(FamilyOf(row))});
  }
  Table intel({"Intel", "IP version"});
  for (const IntelIp& ip : IntelIps()) intel.AddRow({ip.name, IpVersionOf(ip)});
  return Cat(amd.Render(colour), "\n", nvidia.Render(colour), "\n",
             intel.Render(colour));
}

std::string TargetTableJson() {
  Json rows = Json::array();
  for (const AmdProcessor& row : AmdProcessors()) {
    rows.push_back({{"name", row.name},
                    {"vendor", VendorName(Vendor::kAmd)},
                    {"elf_machine", row.elf_mach},
                    {"sramecc", row.sramecc},
                    {"xnack", row.xnack},
                    {"family", OrNull(row.generic_family)},
                    {"generic", row.is_generic},
                    {"retired", row.is_retired}});
  }
  for (const NvidiaProcessor& row : NvidiaProcessors()) {
    rows.push_back({{"name", Cat("sm_", row.sm)},
                    {"vendor", VendorName(Vendor::kNvidia)},
                    {"ptx", Cat("compute_", row.sm)},
                    {"architecture", row.architecture},
                    {"tegra", row.is_tegra},
                    {"variants", VariantsOf(row, "")},
                    {"family", OrNull(FamilyOf(row))}});
  }
  for (const IntelIp& ip : IntelIps()) {
    rows.push_back({{"name", ip.name},
                    {"vendor", VendorName(Vendor::kIntel)},
                    {"ip_version", IpVersionOf(ip)}});
  }
  Json report = NewReport();
  report["targets"] = std::move(rows);
  return Finish(report);
}

std::string CoverText(const Cover& cover) {
  std::string text;
  for (const auto& [vendor, targets] : cover)
    Append(text, "--offload-arch=", Printable(Join(targets, ",")), "\n");
  return text;
}

std::string CoverJson(const Cover& cover) {
  Json report = NewReport();
  report["cover"] = Json::object();
  for (const auto& [vendor, targets] : cover)
    report["cover"][std::string(VendorName(vendor))] = targets;
  return Finish(report);
}

}  // namespace gputwin
