#include "src/inventory/kfd_as_hsa.h"

#include "src/abi/hsa_names.h"
#include "src/base/text.h"
#include "src/target/pci_ids.h"

namespace gputwin {
namespace {

namespace hsa = abi::hsa;
using hsa::NumberKey;
using hsa::TextKey;

// The attributes that ROCr takes from KFD as they are.
constexpr struct {
  NumberKey to;
  std::string_view from;
} kCopied[] = {
    {"hsa.node", fact::kKfdNode.name},
    {"hsa.driver_node_id", fact::kKfdNode.name},
    {"hsa.chip_id", "kfd.device_id"},
    {"hsa.bdfid", "kfd.location_id"},
    {"hsa.num_simds_per_cu", "kfd.simd_per_cu"},
    {"hsa.num_shader_arrays_per_se", "kfd.simd_arrays_per_engine"},
    {"hsa.cacheline_size", "kfd.cache_line_size"},
    {"hsa.wavefront_size", fact::kWavefrontSize.name},
    {"hsa.ucode_version", fact::kKfdFirmware.name},
    {"hsa.sdma_ucode_version", "kfd.sdma_fw_version"},
};

std::optional<uint64_t> Times(std::optional<uint64_t> a,
                              std::optional<uint64_t> b) {
  return a && b ? std::optional(*a * *b) : std::nullopt;
}

void AddPool(Facts& facts, uint64_t segment, uint64_t flags,
             std::optional<uint64_t> size) {
  if (!size) return;
  const uint64_t index = facts.Number("hsa.pool_count").value_or(0);
  facts.SetNumber("hsa.pool_count", index + 1);
  facts.SetNumber(Cat("hsa.pool.", index, ".segment"), segment);
  facts.SetNumber(Cat("hsa.pool.", index, ".global_flags"), flags);
  facts.SetNumber(Cat("hsa.pool.", index, ".size"), size);
}

void AddCommon(Facts& facts, uint64_t device_type) {
  facts.Set(NumberKey("hsa.device"), device_type);
  facts.Set(NumberKey("hsa.feature"), device_type == hsa::kGpu ? 1 : 0);
  for (const auto& [to, from] : kCopied) facts.Set(to, facts.Number(from));
  for (int level = 1; level <= 3; ++level) {
    facts.SetNumber(
        Cat("hsa.cache_size.", level - 1),
        Times(facts.Number(Cat("kfd.l", level, "_cache_kib")), 1024));
  }
  if (const auto capability = facts.Number("kfd.capability")) {
    facts.Set(NumberKey("hsa.asic_revision"), *capability >> 22 & 15);
    facts.Set(NumberKey("hsa.max_address_watch_points"),
              uint64_t{1} << (*capability >> 8 & 15));
  }
  const uint64_t arrays_per_engine =
      facts.Number("kfd.simd_arrays_per_engine").value_or(0);
  if (const auto arrays = facts.Number("kfd.array_count")) {
    facts.Set(NumberKey("hsa.num_shader_engines"),
              arrays_per_engine == 0 ? 0 : *arrays / arrays_per_engine);
  }
}

std::optional<std::string> CpuName(const FileSystem& files) {
  const std::string text = files.Read("/proc/cpuinfo").value_or("");
  const std::optional<std::string_view> rest = ValueAfter(text, "model name");
  if (!rest) return std::nullopt;
  return std::string(Trim(rest->substr(rest->find(':') + 1)));
}

void AddCpu(Facts& facts, const std::optional<std::string>& name) {
  AddCommon(facts, hsa::kCpu);
  facts.Set(TextKey("hsa.name"), name);
  facts.Set(TextKey("hsa.product_name"), name);
  facts.Set(TextKey("hsa.uuid"), "CPU-XX");
  facts.Set(TextKey("hsa.vendor_name"), "CPU");
  facts.Set(NumberKey("hsa.compute_unit_count"),
            facts.Number("kfd.cpu_cores_count"));
  facts.Set(NumberKey("hsa.max_clock_frequency"),
            facts.Number("kfd.max_engine_clk_ccompute"));
  AddPool(facts, hsa::kSegmentGlobal, hsa::kPoolFine,
          facts.Get(fact::kMemoryBytes));
}

void AddGpu(Device& gpu) {
  Facts& facts = gpu.facts;
  AddCommon(facts, hsa::kGpu);
  if (const auto known =
          FindPciGpu(PciIdOfVendor(Vendor::kAmd),
                     facts.Get(fact::kPciDeviceId).value_or(0))) {
    facts.Set(fact::kProduct, Cat("AMD ", known->name()), Basis::kInferred,
              source::kPci);
  }
  facts.Set(TextKey("hsa.product_name"), facts.Get(fact::kProduct));
  facts.Set(TextKey("hsa.uuid"), facts.Get(fact::kUuid).value_or("GPU-XX"));
  facts.Set(TextKey("hsa.vendor_name"), "AMD");
  facts.Set(NumberKey("hsa.compute_unit_count"),
            facts.Get(fact::kComputeUnits));
  facts.Set(NumberKey("hsa.max_clock_frequency"), facts.Get(fact::kClockMhz));
  facts.Set(NumberKey("hsa.max_waves_per_cu"),
            Times(facts.Number("kfd.max_waves_per_simd"),
                  facts.Number("kfd.simd_per_cu")));
  AddPool(facts, hsa::kSegmentGlobal, hsa::kPoolCoarse,
          facts.Get(fact::kMemoryBytes));
  AddPool(facts, hsa::kSegmentGroup, 0, facts.Get(fact::kSharedMemoryBytes));
  if (gpu.target().empty()) return;
  facts.Set(TextKey("hsa.name"), gpu.target());
  facts.SetNumber("hsa.isa_count", 1);
  facts.SetText("hsa.isa.0.name",
                Cat(hsa::kIsaPrefix, gpu.TargetWithFeatures()));
}

void MarkDerived(Facts& facts) {
  for (auto& [name, fact] : facts.all()) {
    if (fact.source.empty())
      fact = {fact.value, Basis::kInferred, source::kKfd};
  }
}

}  // namespace

ProbeResult KfdAsHsa(ProbeResult kfd, const FileSystem& files) {
  kfd.source = source::kHsa.name;
  kfd.findings.clear();
  const std::optional<std::string> cpu_name = CpuName(files);
  uint64_t index = 0;
  for (Facts& cpu : kfd.other_agents) {
    AddCpu(cpu, cpu_name);
    cpu.Set(fact::kHsaIndex, index++);
    MarkDerived(cpu);
  }
  for (Device& gpu : kfd.devices) {
    AddGpu(gpu);
    gpu.facts.Set(fact::kHsaIndex, index++);
    MarkDerived(gpu.facts);
  }
  return kfd;
}

}  // namespace gputwin
