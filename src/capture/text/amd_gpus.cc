#include "src/capture/text/amd_gpus.h"

#include "src/base/fact_keys.h"
#include "src/base/text.h"
#include "src/capture/places.h"
#include "src/capture/text/lines.h"
#include "src/snapshot/answers.h"
#include "src/target/amd.h"
#include "src/target/pci_ids.h"

namespace gputwin {
namespace {

std::string Property(std::string_view key, std::optional<uint64_t> value) {
  return value ? Cat(key, " ", *value, "\n") : "";
}

std::string TargetOf(const AmdGpu& gpu) {
  if (AmdVersionOfProcessor(gpu.target)) return gpu.target;
  const auto known =
      FindPciGpu(PciIdOfVendor(Vendor::kAmd), gpu.device_id.value_or(0));
  return std::string(known ? known->target : "");
}

void WriteNode(const AmdGpu& gpu, size_t position, Snapshot& snapshot) {
  const std::string node =
      Cat(kKfdFolder, "/topology/nodes/", position + 1, "/");
  const std::string target = TargetOf(gpu);
  std::string& properties = snapshot.files[node + "properties"].content;
  properties =
      Cat(Property("gfx_target_version", AmdVersionOfProcessor(target)),
          Property("device_id", gpu.device_id),
          Property("unique_id", gpu.unique_id),
          Property("max_engine_clk_fcompute", gpu.clock_mhz));
  if (const std::optional<PciAddress>& at = gpu.location) {
    Append(
        properties,
        Property("location_id", at->bus << 8 | at->device << 3 | at->function),
        Property("domain", at->domain));
  }
  // An APU's node may hold the system's memory instead.
  if (gpu.vram_bytes && !IsAmdApu(target, gpu.device_id.value_or(0))) {
    snapshot.files[node + "mem_banks/0/properties"].content =
        Cat("heap_type 1\n", Property("size_in_bytes", gpu.vram_bytes),
            Property("mem_clk_max", gpu.memory_clock_mhz));
  }
  size_t link = 0;
  for (const auto& [peer, bandwidth] : gpu.xgmi_links) {
    snapshot.files[Cat(node, "io_links/", link++, "/properties")].content =
        Cat("type 11\n", Property("node_to", peer + 1),
            Property("max_bandwidth", bandwidth));
  }
}

}  // namespace

void WritePciFolder(const PciAddress& address,
                    const StringMap<std::string>& attributes,
                    Snapshot& snapshot) {
  snapshot.files.try_emplace(kPciDevices,
                             FileRecord{.kind = FileRecord::Kind::kDirectory});
  for (const auto& [name, value] : attributes) {
    snapshot.files.try_emplace(
        Cat(kPciDevices, "/", address.ToString(), "/", name),
        FileRecord{.content = value + "\n"});
  }
}

void WriteAmdGpus(const std::vector<AmdGpu>& gpus, std::string_view tool,
                  Snapshot& snapshot) {
  const auto kfd = snapshot.files.lower_bound(kKfdFolder);
  const bool is_listed =
      !DevicesOf(snapshot.libraries, source::kHsa).empty() ||
      (kfd != snapshot.files.end() && kfd->first.starts_with(kKfdFolder));
  size_t unnamed = 0;
  for (size_t i = 0; i < gpus.size(); ++i) {
    const AmdGpu& gpu = gpus[i];
    if (gpu.location && gpu.device_id) {
      StringMap<std::string> attributes = gpu.attributes;
      attributes["vendor"] = "0x" + HexDigits(PciIdOfVendor(Vendor::kAmd), 4);
      attributes["device"] = "0x" + HexDigits(*gpu.device_id, 4);
      if (gpu.vram_bytes)
        attributes["mem_info_vram_total"] = Cat(*gpu.vram_bytes);
      WritePciFolder(*gpu.location, attributes, snapshot);
    }
    if (is_listed) continue;
    if (TargetOf(gpu).empty()) {
      ++unnamed;
      continue;
    }
    WriteNode(gpu, i, snapshot);
    snapshot.files.try_emplace(
        kKfdLink, FileRecord{FileRecord::Kind::kLink, kKfdLinkTarget});
    MarkInferred(source::kKfd, fact::kKfdNode.name, Cat("the order in ", tool),
                 snapshot);
    if (gpu.target == TargetOf(gpu)) continue;
    for (const std::string_view name :
         {fact::kTarget.name, std::string_view("kfd.gfx_target_version")})
      MarkInferred(source::kKfd, name, "the PCI id", snapshot);
  }
  if (unnamed > 0) {
    snapshot.gaps.push_back(
        Cat(tool, " does not settle the target of ", unnamed, " of ",
            gpus.size(), " AMD GPUs; `rocm-smi --showid` or `rocminfo` would"));
  }
}

}  // namespace gputwin
