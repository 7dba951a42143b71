#include "src/capture/text/shown_gpus.h"

#include <algorithm>
#include <map>
#include <utility>

#include "src/abi/cuda.h"
#include "src/abi/hsa.h"
#include "src/abi/level_zero.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/capture/places.h"
#include "src/capture/text/lines.h"
#include "src/snapshot/answers.h"
#include "src/target/amd.h"
#include "src/target/intel.h"
#include "src/target/pci_ids.h"

namespace gputwin {
namespace {

namespace cuda = abi::cuda;
namespace hsa = abi::hsa;

std::optional<uint64_t> Packed(std::string_view address) {
  const std::optional<PciAddress> at = PciAddress::Parse(address);
  if (!at) return std::nullopt;
  return uint64_t{at->domain} << 16 | at->bus << 8 | at->device << 3 |
         at->function;
}

std::optional<uint64_t> AmdIds(std::optional<uint64_t> device_id) {
  if (device_id.value_or(0) == 0) return std::nullopt;
  return uint64_t{PciIdOfVendor(Vendor::kAmd)} << 16 | *device_id;
}

std::string TargetOfIds(std::optional<uint64_t> ids) {
  const auto gpu = ids ? FindPciGpu(*ids >> 16, *ids & 0xffff) : std::nullopt;
  return gpu ? std::string(gpu->target) : "";
}

std::vector<ShownGpu> GpusOnBus(const Snapshot& snapshot) {
  // Several ids may have the name from which one was inferred.
  const bool is_inferred = snapshot.inferred.contains("pci.pci_device_id");
  std::vector<ShownGpu> gpus;
  for (const auto& [path, file] : snapshot.files) {
    if (BaseName(path) != "vendor") continue;
    const auto device = snapshot.files.find(Cat(DirName(path), "/device"));
    const auto vendor = ParseNumber(file.content, 16);
    if (!vendor || device == snapshot.files.end()) continue;
    const uint64_t ids =
        *vendor << 16 | ParseNumber(device->second.content, 16).value_or(0);
    gpus.push_back({.target = TargetOfIds(ids),
                    .pci_ids = is_inferred ? std::nullopt : std::optional(ids),
                    .location = Packed(BaseName(DirName(path)))});
  }
  return gpus;
}

bool Agree(const ShownGpu& a, const ShownGpu& b) {
  const auto same = [&](auto member) {
    const ShownGpu unknown;
    return a.*member == b.*member || a.*member == unknown.*member ||
           b.*member == unknown.*member;
  };
  return same(&ShownGpu::location) && same(&ShownGpu::pci_ids) &&
         same(&ShownGpu::target) && same(&ShownGpu::uuid) &&
         NamesAgree(a.product, b.product);
}

// Compares only the kind of GPU, on which any two tools agree. The PCI id
// speaks first, since HSA_OVERRIDE_GFX_VERSION changes the target that rocminfo
// prints.
bool AreOfOneKind(const ShownGpu& a, const ShownGpu& b) {
  if (a.pci_ids && b.pci_ids) return a.pci_ids == b.pci_ids;
  return a.target.empty() || b.target.empty() || a.target == b.target ||
         TargetOfIds(a.pci_ids) == b.target ||
         a.target == TargetOfIds(b.pci_ids);
}

const ShownGpu* FirstUnmatchedBy(std::span<const ShownGpu> shown,
                                 std::span<const ShownGpu> kept,
                                 bool agree(const ShownGpu&, const ShownGpu&)) {
  std::vector<bool> taken(kept.size());
  for (const ShownGpu& gpu : shown) {
    size_t i = 0;
    while (i < kept.size() && (taken[i] || !agree(gpu, kept[i]))) ++i;
    if (i == kept.size()) return &gpu;
    taken[i] = true;
  }
  return nullptr;
}

}  // namespace

std::string ShownGpu::Describe() const {
  if (product.empty()) return target.empty() ? "a GPU" : "the " + target;
  return "the " + (target.empty() ? product : Cat(target, " (", product, ")"));
}

std::optional<ShownGpu> GpuOfNode(std::string_view properties) {
  // The kernel writes 0 for what a node does not have.
  const auto value = [properties](std::string_view key) {
    return ParseNumber(ValueAfter(properties, key).value_or("")).value_or(0);
  };
  const uint64_t version = value("gfx_target_version ");
  if (version == 0 && value("simd_count ") == 0) return std::nullopt;
  ShownGpu gpu{.pci_ids = AmdIds(value("device_id "))};
  gpu.target =
      AmdProcessorFromVersion(version).value_or(TargetOfIds(gpu.pci_ids));
  if (const uint64_t id = value("unique_id "); id != 0) gpu.uuid = Cat(id);
  if (const uint64_t location = value("location_id "); location != 0)
    gpu.location = value("domain ") << 16 | location;
  return gpu;
}

std::vector<ShownGpu> GpusOfNodes(const Snapshot& snapshot) {
  std::vector<ShownGpu> gpus;
  for (const auto& [path, file] : snapshot.files) {
    if (BaseName(path) != "properties" ||
        !DirName(DirName(path)).ends_with("/topology/nodes")) {
      continue;
    }
    if (auto gpu = GpuOfNode(file.content)) gpus.push_back(*std::move(gpu));
  }
  return gpus;
}

std::vector<ShownGpu> GpusOfAgents(std::span<const Answers> agents) {
  const auto key = [](std::string_view attribute) {
    return Query(hsa::kAgentGetInfo.name, attribute);
  };
  std::vector<ShownGpu> gpus;
  for (const Answers& agent : agents) {
    if (NumberOf(agent, key("DEVICE")) != uint64_t{hsa::kGpu}) continue;
    std::string_view name = TextOf(agent, key("NAME"));
    if (name.empty())
      name = TextOf(agent, Query(hsa::kIsaGetInfo.name, 0, "NAME"));
    std::string_view target = Before(name, ":");
    TakePrefix(target, hsa::kIsaPrefix);
    const std::string uuid(TextOf(agent, key("UUID")));
    gpus.push_back(
        {.target = std::string(Contains(target, "generic") ? "" : target),
         .product = std::string(TextOf(agent, key("PRODUCT_NAME"))),
         .uuid = uuid == "GPU-XX" ? "" : uuid,
         .pci_ids = AmdIds(NumberOf(agent, key("CHIP_ID"))),
         .location = NumberOf(agent, key("BDFID"))});
  }
  return gpus;
}

std::vector<ShownGpu> GpusOfCuda(const Snapshot& snapshot) {
  std::vector<ShownGpu> gpus;
  for (const Answers& device : DevicesOf(snapshot.libraries, source::kCuda)) {
    const auto attribute = [&device](int id) {
      return NumberOf(device, Query(cuda::kGetAttribute.name, id));
    };
    const auto major = attribute(cuda::kCapabilityMajor);
    const auto minor = attribute(cuda::kCapabilityMinor);
    gpus.push_back(
        {.target = major && minor ? Cat("sm_", *major, *minor) : "",
         .product = std::string(TextOf(device, cuda::kGetName.name)),
         .location = Packed(TextOf(device, cuda::kGetPciBusId.name))});
  }
  return gpus;
}

const ShownGpu* FirstUnmatched(std::span<const ShownGpu> shown,
                               std::span<const ShownGpu> kept) {
  return FirstUnmatchedBy(shown, kept, Agree);
}

void CompareTools(Snapshot& snapshot) {
  const std::vector<ShownGpu> nodes = GpusOfNodes(snapshot);
  const std::vector<ShownGpu> agents =
      GpusOfAgents(DevicesOf(snapshot.libraries, source::kHsa));
  // KFD's list is the one that is read, wherever it names a GPU.
  if (const ShownGpu* other = FirstUnmatchedBy(agents, nodes, AreOfOneKind);
      other != nullptr && !nodes.empty()) {
    snapshot.gaps.push_back(Printable(
        Cat("rocminfo shows ", other->Describe(),
            ", which the KFD files lack: they are not whole, "
            "HSA_OVERRIDE_GFX_VERSION is set, or the text shows more than one "
            "machine; `gputwin arch --source=hsa` lists rocminfo's GPUs")));
    return;
  }
  const std::pair<std::string_view, std::vector<ShownGpu>> tools[] = {
      {"lspci", GpusOnBus(snapshot)},
      {"KFD", nodes},
      {"rocminfo", agents},
      {"nvidia-smi", GpusOfCuda(snapshot)}};
  std::map<uint64_t, std::pair<std::string_view, const ShownGpu*>> places;
  for (const auto& [tool, gpus] : tools) {
    for (const ShownGpu& gpu : gpus) {
      if (gpu.location.value_or(0) == 0) continue;
      const auto [first_tool, first] =
          places.try_emplace(*gpu.location, tool, &gpu).first->second;
      if (first_tool == tool || AreOfOneKind(*first, gpu)) continue;
      return NoteSecondMachine(
          Cat(first_tool, " shows ", first->Describe(),
              " at the address where ", tool, " shows ", gpu.Describe()),
          snapshot);
    }
  }
}

std::set<std::string> TargetsShown(const Snapshot& snapshot) {
  std::set<std::string> targets;
  for (const std::vector<ShownGpu>& gpus :
       {GpusOnBus(snapshot), GpusOfNodes(snapshot), GpusOfCuda(snapshot),
        GpusOfAgents(DevicesOf(snapshot.libraries, source::kHsa))}) {
    for (const ShownGpu& gpu : gpus) targets.insert(gpu.target);
  }
  for (const Answers& device :
       DevicesOf(snapshot.libraries, source::kLevelZero)) {
    const auto version = NumberOf(device, abi::ze::kIpVersionKey);
    targets.emplace(IntelArchitecture(version.value_or(0)).value_or(""));
  }
  targets.erase("");
  return targets;
}

}  // namespace gputwin
