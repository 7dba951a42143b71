#include "src/report/rocminfo.h"

#include <algorithm>
#include <map>

#include "src/abi/hsa.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/host/errors.h"
#include "src/inventory/platform.h"
#include "src/report/rocminfo_printer.h"
#include "src/report/table.h"

namespace gputwin {
namespace {

namespace hsa = abi::hsa;
using Printer = RocminfoPrinter;
using Attribute = Printer::Attribute;

void PrintSystem(Printer p) {
  for (const char* line : {"=====================", "HSA System Attributes",
                           "====================="}) {
    p.Heading(line);
  }
  const auto version = [&](Attribute major_name, Attribute minor_name) {
    const auto major = p.Number(major_name);
    const auto minor = p.Number(minor_name);
    return major && minor ? Printer::Value(Cat(*major, ".", *minor))
                          : std::nullopt;
  };
  p.Unpadded("Runtime Version:",
             version("version_major", "version_minor").value_or("Unknown"));
  p.Unpadded("Runtime Ext Version:",
             version("ext_version_major", "ext_version_minor"));
  const auto hertz = p.Number("timestamp_frequency");
  p.Unpadded("System Timestamp Freq.:",
             hertz ? Cat(*hertz / 1'000'000, ".",
                         Cat(1'000'000 + *hertz % 1'000'000).substr(1), "MHz")
                   : "Unknown");
  const auto wait = p.Number("signal_max_wait");
  p.Unpadded(
      "Sig. Max Wait Duration:",
      wait ? Cat(*wait, " (0x", Upper(HexDigits(*wait)), ") (timestamp count)")
           : "Unknown");
  p.Line("Machine Model:", p.Word("machine_model", {"SMALL", "LARGE"}));
  p.Line("System Endianness:", p.Word("endianness", {"LITTLE", "BIG"}));
  p.Unpadded("Mwaitx:", p.Word("mwaitx_enabled", {"DISABLED", "ENABLED"}));
  p.Unpadded("XNACK enabled:", p.Word("xnack_enabled", {"NO", "YES"}));
  p.Unpadded("DMAbuf Support:", p.Word("dmabuf_supported", {"NO", "YES"}));
  p.Unpadded("VMM Support:",
             p.Word("virtual_mem_api_supported", {"NO", "YES"}));
}

Printer::Value Segment(const Printer& pool) {
  if (pool.Number("segment") != hsa::kSegmentGlobal)
    return pool.Word("segment", {"GLOBAL", "READONLY", "PRIVATE", "GROUP"});
  constexpr std::pair<int, std::string_view> kFlags[] = {
      {hsa::kPoolKernarg, "KERNARG"},
      {hsa::kPoolFine, "FINE GRAINED"},
      {hsa::kPoolCoarse, "COARSE GRAINED"},
      {hsa::kPoolExtendedFine, "EXTENDED FINE GRAINED"}};
  std::vector<std::string_view> names;
  for (const auto& [flag, name] : kFlags) {
    if ((pool.Number("global_flags").value_or(0) & flag) != 0)
      names.push_back(name);
  }
  return "GLOBAL; FLAGS: " + Join(names, ", ");
}

void PrintPool(Printer p) {
  p.Line("Segment:", Segment(p));
  p.Line("Size:", p.KilobytesWithHex("size"));
  p.Line("Allocatable:", p.Truth("runtime_alloc_allowed"));
  p.Line("Alloc Granule:", p.Kilobytes("runtime_alloc_granule"));
  p.LineIfKnown("Alloc Recommended Granule:",
                p.Kilobytes("runtime_alloc_rec_granule"));
  p.Line("Alloc Alignment:", p.Kilobytes("runtime_alloc_alignment"));
  p.Line("Accessible by all:", p.Truth("accessible_by_all"));
}

void PrintSizes(Printer& p, std::string_view label, Attribute total,
                Attribute sides) {
  // An ISA's grid size has 64 bits, of which the original shows 32.
  const std::optional<uint64_t> size = p.Number(total);
  p.Line(Cat(label, " Max Size:"),
         size ? Printer::Value(Printer::NumberWithHex(*size & UINT32_MAX))
              : std::nullopt);
  p.Heading(Cat(label, " Max Size per Dimension:"));
  for (int i = 0; i < 3; ++i)
    p.Nested().Line(std::string_view("xyz").substr(i, 1), p.WithHex(sides, i));
}

void PrintIsa(Printer p) {
  p.Line("Name:", p.Text("name"));
  p.Line("Machine Models:",
         p.Words("machine_models",
                 {"HSA_MACHINE_MODEL_SMALL", "HSA_MACHINE_MODEL_LARGE"}));
  p.Line("Profiles:",
         p.Words("profiles", {"HSA_PROFILE_BASE", "HSA_PROFILE_FULL"}));
  for (const Attribute name :
       {Attribute("default_float_rounding_modes"),
        Attribute("base_profile_default_float_rounding_modes")}) {
    p.Line("Default Rounding Mode:",
           p.Words(name, {"DEFAULT", "ZERO", "NEAR"}));
  }
  p.Line("Fast f16:", p.Truth("fast_f16_operation"));
  PrintSizes(p, "Workgroup", "workgroup_max_size", "workgroup_max_dim");
  PrintSizes(p, "Grid", "grid_max_size", "grid_max_dim");
  p.Line("FBarrier Max Size:", p.Decimal("fbarrier_max_size"));
}

void PrintParts(Printer& agent, std::string_view label,
                const std::optional<std::vector<HsaValues>>& parts,
                void (*print)(Printer)) {
  agent.Heading(Cat(label, " Info:"));
  Printer list = agent.Nested();
  for (size_t i = 0; parts && i < parts->size(); ++i) {
    list.Heading(Cat(label, " ", i + 1));
    print(list.Nested((*parts)[i]));
  }
}

void PrintIdentity(Printer& p) {
  p.Line("Name:", p.Text("name"));
  p.Line("Uuid:", p.Text("uuid"));
  p.Line("Marketing Name:", p.Text("product_name"));
  p.Line("Vendor Name:", p.Text("vendor_name"));
  p.Line("Feature:", p.Word("feature", {"None specified", "KERNEL_DISPATCH",
                                        "AGENT_DISPATCH",
                                        "KERNEL_DISPATCH & AGENT_DISPATCH"}));
  p.Line("Profile:", p.Word("profile", {"BASE_PROFILE", "FULL_PROFILE"}));
  p.Line("Float Round Mode:", p.Word("default_float_rounding_mode",
                                     {"Not Supported", "ZERO", "NEAR"}));
  p.Line("Max Queue Number:", p.WithHex("queues_max"));
  p.Line("Queue Min Size:", p.WithHex("queue_min_size"));
  p.Line("Queue Max Size:", p.WithHex("queue_max_size"));
  p.Line("Queue Type:", p.Word("queue_type", {"MULTI", "SINGLE"}));
  p.Line("Node:", p.Decimal("node"));
  p.Line("Device Type:", p.Word("device", {"CPU", "GPU", "DSP", "DSP"}));
}

// Under WSL the original leaves out three lines.
void PrintChip(Printer& p, bool wsl) {
  const bool is_gpu = p.Number("device") == hsa::kGpu;
  p.Heading("Cache Info:");
  Printer caches = p.Nested();
  for (int level = 0; level < 4; ++level) {
    if (p.Number("cache_size", level).value_or(0) != 0) {
      caches.Line(Cat("L", level + 1, ":"),
                  p.KilobytesWithHex("cache_size", level));
    }
  }
  p.Line("Chip ID:", p.WithHex("chip_id"));
  if (!wsl) p.LineIfKnown("ASIC Revision:", p.WithHex("asic_revision"));
  p.Line("Cacheline Size:", p.WithHex("cacheline_size"));
  if (!wsl || is_gpu)
    p.Line("Max Clock Freq. (MHz):", p.Decimal("max_clock_frequency"));
  p.Line("BDFID:", p.Decimal("bdfid"));
  p.Line("Internal Node ID:", p.Decimal("driver_node_id"));
  p.Line("Compute Unit:", p.Decimal("compute_unit_count"));
  p.Line("SIMDs per CU:", p.Decimal("num_simds_per_cu"));
  p.Line("Shader Engines:", p.Decimal("num_shader_engines"));
  p.Line("Shader Arrs. per Eng.:", p.Decimal("num_shader_arrays_per_se"));
  if (!wsl)
    p.Line("WatchPts on Addr. Ranges:", p.Decimal("max_address_watch_points"));
  if (is_gpu)
    p.LineIfKnown("Coherent Host Access:", p.Truth("svm_direct_host_access"));
  if (const auto bits = p.Number("memory_properties")) {
    p.Unpadded("Memory Properties:",
               (*bits >> hsa::kIsApuBit & 1) != 0 ? "APU" : "");
  }
  p.Unpadded("Features:",
             p.Word("feature", {"None", "KERNEL_DISPATCH ", "AGENT_DISPATCH",
                                "KERNEL_DISPATCH AGENT_DISPATCH"})
                 .value_or("Unknown"));
}

void PrintDispatch(Printer& p) {
  p.Line("Fast F16 Operation:", p.Truth("fast_f16_operation"));
  p.Line("Wavefront Size:", p.WithHex("wavefront_size"));
  PrintSizes(p, "Workgroup", "workgroup_max_size", "workgroup_max_dim");
  const auto waves = p.Number("max_waves_per_cu");
  const auto wave_size = p.Number("wavefront_size");
  p.Line("Max Waves Per CU:", p.WithHex("max_waves_per_cu"));
  p.Line("Max Work-item Per CU:",
         waves && wave_size
             ? Printer::Value(Printer::NumberWithHex(*waves * *wave_size))
             : std::nullopt);
  PrintSizes(p, "Grid", "grid_max_size", "grid_max_dim");
  p.Line("Max fbarriers/Workgrp:", p.Decimal("fbarrier_max_size"));
  p.LineIfKnown("Packet Processor uCode::", p.Decimal("ucode_version"));
  p.LineIfKnown("SDMA engine uCode::", p.Decimal("sdma_ucode_version"));
  p.LineIfKnown("IOMMU Support::", p.Word("iommu_support", {"None", "V2"}));
}

// In the runtime's order. Those that come from KFD are facts.
std::vector<HsaAgent> AgentsOf(const Inventory& inventory) {
  const ProbeResult& runtime = *inventory.Source(source::kHsa);
  std::vector<HsaAgent> agents;
  std::ranges::transform(runtime.packed_agents, std::back_inserter(agents),
                         HsaAgent::Unpack);
  if (!agents.empty()) return agents;
  std::multimap<std::optional<uint64_t>, const Facts*> by_index;
  for (const Facts& agent : runtime.other_agents)
    by_index.emplace(agent.Get(fact::kHsaIndex), &agent);
  for (const Device& gpu : inventory.devices)
    by_index.emplace(gpu.facts.Get(fact::kHsaIndex), &gpu.facts);
  for (const auto& [index, facts] : by_index)
    agents.push_back(HsaAgent::FromFacts(*facts));
  return agents;
}

void PrintAgents(const HsaValues& system, std::span<const HsaAgent> agents,
                 bool wsl, std::string& text) {
  constexpr size_t kBytesPerAgent = 8 << 10;
  text.reserve(text.size() + agents.size() * kBytesPerAgent);
  Printer top(system, text);
  for (const char* line : {"==========", "HSA Agents", "=========="})
    top.Heading(line);
  for (size_t i = 0; i < agents.size(); ++i) {
    for (const std::string& line :
         {Cat("*******"), Cat("Agent ", i + 1), Cat("*******")}) {
      top.Heading(line);
    }
    Printer p = top.Nested(agents[i].own);
    PrintIdentity(p);
    PrintChip(p, wsl);
    if ((p.Number("feature").value_or(0) & 1) != 0) PrintDispatch(p);
    PrintParts(p, "Pool", agents[i].pools, PrintPool);
    PrintParts(p, "ISA", agents[i].isas, PrintIsa);
  }
  top.Heading("*** Done ***");
}

}  // namespace

RocminfoReport Rocminfo(const Inventory& inventory,
                        const absl::Status& kfd_access, bool colour) {
  const auto line = [colour](std::string_view words, std::string_view style) {
    return Styled(Printable(words), style, colour) + "\n";
  };
  const ProbeResult& runtime = *inventory.Source(source::kHsa);
  const bool wsl = inventory.platform.Get(fact::kWsl) == true;
  const std::optional<std::string> version =
      inventory.platform.Get(fact::kAmdgpuDriver);
  std::string text =
      wsl ? "WSL environment detected.\n"
          : line(
                Cat("ROCk module ",
                    version ? Cat("version ", *version, " ") : "", "is loaded"),
                "37");
  if (runtime.state == ProbeResult::State::kAnswered) {
    const HsaValues system = HsaValues::FromFacts(
        abi::Scope::kLibrary, runtime.system, hsa::kFactPrefix);
    PrintSystem(Printer(system, text));
    text += "\n";
    PrintAgents(system, AgentsOf(inventory), wsl, text);
    return {std::move(text)};
  }

  const ProbeResult::State kfd = inventory.Source(source::kKfd)->state;
  if (!wsl && kfd == ProbeResult::State::kAbsent) {
    return {line("ROCk module is NOT loaded, possibly no GPU devices", kRed),
            1};
  }
  if (runtime.state != ProbeResult::State::kFailed) {
    return {
        line("Neither an HSA runtime nor the KFD topology is available", kRed),
        1};
  }
  if (!wsl && !kfd_access.ok() && !IsNotRecorded(kfd_access)) {
    return {text + line(Cat("Unable to open /dev/kfd read-write: ",
                            kfd_access.message()),
                        kRed),
            1};
  }
  // The original exits with the low byte of HSA's status.
  const Finding& failure = runtime.findings.front();
  const int status = static_cast<int>(failure.status & 0xff);
  return {text + line(Cat("hsa api call failure at: ", failure.subject), kRed) +
              line(Cat("Call returned ", failure.message), kRed),
          status == 0 ? 1 : status};
}

}  // namespace gputwin
