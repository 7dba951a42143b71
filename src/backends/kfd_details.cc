#include "src/backends/kfd_details.h"

#include "src/base/text.h"
#include "src/host/errors.h"

namespace gputwin {
namespace {

constexpr std::string_view kCode = code::kKfdFileUnreadable;

// The properties of each numbered entry of a node's subfolder.
std::vector<KfdProperties> ReadEntries(const FileSystem& files,
                                       const std::string& folder,
                                       ProbeResult& result) {
  std::vector<KfdProperties> entries;
  const absl::StatusOr<std::vector<uint64_t>> numbers =
      ListNumbered(files, folder);
  if (!numbers.ok()) {
    ReportUnreadable(folder, numbers.status(), kCode, result.findings);
    return entries;
  }
  for (const uint64_t number : *numbers) {
    if (auto text = ReadAttribute(
            files, Cat(folder, "/", number, "/properties"), kCode, result)) {
      entries.emplace_back(*std::move(text));
    }
  }
  return entries;
}

void AddMemory(const std::vector<KfdProperties>& banks, Facts& facts) {
  constexpr uint64_t kLastMemoryHeap = 2;  // Later types are on-chip stores.
  for (const KfdProperties& bank : banks) {
    const std::optional<uint64_t> size = bank.Get("size_in_bytes");
    if (!size || bank.Get("heap_type").value_or(UINT64_MAX) > kLastMemoryHeap)
      continue;
    facts.Set(fact::kMemoryBytes,
              facts.Get(fact::kMemoryBytes).value_or(0) + *size);
    facts.Set(fact::kMemoryClockMhz, bank.Get("mem_clk_max"));
    facts.SetNumber("kfd.memory_width", bank.Get("width"));
  }
}

// Keeps the size of one data cache of each level.
void AddCaches(const std::vector<KfdProperties>& caches, Facts& facts) {
  constexpr uint64_t kDataCache = 1;
  for (const KfdProperties& cache : caches) {
    const std::optional<uint64_t> level = cache.Get("level");
    if (!level || (cache.Get("type").value_or(0) & kDataCache) == 0) continue;
    const std::string name = Cat("kfd.l", *level, "_cache_kib");
    if (!facts.Number(name)) facts.SetNumber(name, cache.Get("size"));
    if (const uint64_t line = cache.Get("cache_line_size").value_or(0);
        line > 0 && *level == 2) {
      facts.SetNumber("kfd.cache_line_size", line);
    }
  }
}

std::string LinkType(uint64_t type) {
  switch (type) {
    case 1:
      return "HyperTransport";
    case 2:
      return "PCIe";
    case 5:
      return "QPI";
    case 11:
      return "xGMI";
    default:
      return Cat("type ", type);
  }
}

}  // namespace

void ReadKfdDetails(const FileSystem& files, const std::string& node,
                    const KfdProperties& properties, Device& device,
                    ProbeResult& result) {
  Facts& facts = device.facts;
  properties.ForEach([&](std::string_view key, uint64_t value) {
    if (key != "node") facts.SetNumber(Cat("kfd.", key), value);
  });
  const uint64_t simds = properties.Get("simd_count").value_or(0);
  if (const uint64_t per_unit = properties.Get("simd_per_cu").value_or(0);
      simds > 0 && per_unit > 0) {
    facts.Set(fact::kComputeUnits, simds / per_unit);
    facts.Set(fact::kClockMhz, properties.Get("max_engine_clk_fcompute"));
    facts.Set(fact::kWavefrontSize, properties.Get("wave_front_size"));
    if (const auto kib = properties.Get("lds_size_in_kb"))
      facts.Set(fact::kSharedMemoryBytes, *kib * 1024);
  }
  AddMemory(ReadEntries(files, node + "/mem_banks", result), facts);
  AddCaches(ReadEntries(files, node + "/caches", result), facts);
  // The second folder has the indirect links, which go through a CPU.
  for (const char* folder : {"/io_links", "/p2p_links"}) {
    for (const KfdProperties& link :
         ReadEntries(files, node + folder, result)) {
      const std::optional<uint64_t> type = link.Get("type");
      const std::optional<uint64_t> to = link.Get("node_to");
      if (!type || !to) continue;
      std::optional<uint64_t> bandwidth = link.Get("max_bandwidth");
      if (bandwidth == 0) bandwidth.reset();
      device.links.push_back(
          {LinkType(*type), *to, link.Get("weight"), bandwidth});
    }
  }
}

}  // namespace gputwin
