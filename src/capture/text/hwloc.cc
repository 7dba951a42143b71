#include "src/capture/text/hwloc.h"

#include <algorithm>
#include <map>

#include "src/abi/parts.h"
#include "src/base/number_list.h"
#include "src/base/text.h"
#include "src/capture/libraries/from_facts.h"
#include "src/capture/text/amd_gpus.h"
#include "src/capture/text/lines.h"
#include "src/capture/text/nvidia_gpus.h"
#include "src/snapshot/answers.h"
#include "src/target/pci_ids.h"

namespace gputwin {
namespace {

// A PCI function, with the devices that libraries see on it.
struct Function {
  PciAddress address;
  uint64_t type = 0;
  uint64_t vendor = 0;
  uint64_t device = 0;
  uint64_t subsystem = 0;  // The device's id, then the vendor's.
  std::string processors;
  std::string nodes;
  const Xml* element = nullptr;
};

// "0x00000003,,0x00000001" is 32 bits a word, the highest first.
std::string ListOfMask(std::string_view mask) {
  constexpr size_t kMostBytes = 1024;
  std::string bytes;
  while (!mask.empty() && bytes.size() < kMostBytes) {
    const auto word = static_cast<uint32_t>(
        ParseNumber(TakeField(mask, ','), 16).value_or(0));
    bytes.insert(0, BytesOf(word));
  }
  return FormatNumberList(SetBits(bytes));
}

// `place` is the nearest element above that has processors.
void FindFunctions(const Xml& element, const Xml& place,
                   std::vector<Function>& functions) {
  // "0302 [10de:1db8] [10de:131d] a1"
  const std::vector<std::string_view> ids =
      Split(element.Attribute("pci_type"), " []:");
  const auto address = PciAddress::Parse(element.Attribute("pci_busid"));
  if (element.Attribute("type") == "PCIDev" && address && ids.size() >= 5) {
    const auto id = [&ids](size_t i) -> uint64_t {
      return DigitsValue<uint16_t>(ids[i], 16).value_or(0);
    };
    functions.push_back({*address, id(0), id(1), id(2), id(4) << 16 | id(3),
                         ListOfMask(place.Attribute("cpuset")),
                         ListOfMask(place.Attribute("nodeset")), &element});
  }
  for (const Xml& child : element.children) {
    FindFunctions(child, element.Attribute("cpuset").empty() ? place : element,
                  functions);
  }
}

// A library's view of a function, such as "nvml3".
struct OsDevice {
  std::string_view Info(std::string_view name) const {
    for (const Xml& info : element->children) {
      if (info.Attribute("name") == name) return info.Attribute("value");
    }
    return "";
  }
  std::optional<uint64_t> Kib(std::string_view name) const {
    const std::optional<uint64_t> kib = LeadingNumber(Info(name));
    return kib ? std::optional(*kib << 10) : std::nullopt;
  }

  const Function* function;
  const Xml* element;
};

// In the library's order.
std::vector<OsDevice> DevicesNamed(const std::vector<Function>& functions,
                                   std::string_view library) {
  std::map<uint64_t, OsDevice> numbered;
  for (const Function& function : functions) {
    for (const Xml& child : function.element->children) {
      std::string_view name = child.Attribute("name");
      if (TakePrefix(name, library) && ParseNumber(name))
        numbered.try_emplace(*ParseNumber(name), OsDevice{&function, &child});
    }
  }
  std::vector<OsDevice> devices;
  devices.reserve(numbered.size());
  for (const auto& [number, device] : numbered) devices.push_back(device);
  return devices;
}

// A matrix of MB/s, by the gp_index of the objects at both ends.
using Bandwidths =
    std::map<std::string_view, std::map<std::string_view, uint64_t>>;

Bandwidths BandwidthsNamed(const Xml& topology, std::string_view name) {
  std::vector<std::string_view> ends;
  std::vector<std::string_view> values;
  for (const Xml& matrix : topology.children) {
    if (matrix.Attribute("name") != name) continue;
    for (const Xml& part : matrix.children) {
      for (const std::string_view word : Split(part.text, " ")) {
        (part.name == "indexes" ? ends : values)
            .push_back(word.substr(word.find(':') + 1));
      }
    }
  }
  Bandwidths bandwidths;
  for (size_t i = 0;
       values.size() == ends.size() * ends.size() && i < values.size(); ++i) {
    const uint64_t value = ParseNumber(values[i]).value_or(0);
    if (value > 0 && i / ends.size() != i % ends.size())
      bandwidths[ends[i / ends.size()]][ends[i % ends.size()]] = value;
  }
  return bandwidths;
}

std::string_view IndexOf(const Xml* element) {
  return element->Attribute("gp_index");
}

NvidiaGpu NvidiaGpuOf(const OsDevice& device) {
  const Function& function = *device.function;
  NvidiaGpu gpu{.name = std::string(device.Info("GPUModel")),
                .uuid = std::string(device.Info("NVIDIAUUID")),
                .location = function.address,
                .pci_ids = function.device << 16 | function.vendor,
                .subsystem_ids = function.subsystem};
  if (const std::string_view serial = device.Info("NVIDIASerial");
      !serial.empty())
    gpu.nvml_facts.SetText("nvml.serial", std::string(serial));
  gpu.cuda_facts.Set(fact::kMemoryBytes, device.Kib("CUDAGlobalMemorySize"));
  gpu.cuda_facts.SetNumber("cuda.l2_cache_bytes",
                           device.Kib("CUDAL2CacheSize"));
  gpu.cuda_facts.Set(fact::kComputeUnits,
                     ParseNumber(device.Info("CUDAMultiProcessors")));
  return gpu;
}

// hwloc gives a bandwidth, of which a link has 20 GB/s on Pascal and 25 later.
void AddNvlinks(const std::map<std::string_view, uint64_t>& ends,
                const std::vector<Function>& functions,
                const std::vector<OsDevice>& devices, NvidiaGpu& gpu) {
  const uint64_t speed = CapabilityOfName(gpu.name) == 600 ? 20'000 : 25'000;
  uint64_t next = 0;
  const auto add = [&](const Xml* end, std::string_view type,
                       const PciAddress& address) {
    const auto found = ends.find(IndexOf(end));
    if (found == ends.end()) return;
    SetNvlinks(gpu.nvml_facts, next, found->second / speed, type,
               address.ToString());
    next += found->second / speed;
  };
  for (const Function& other : functions)
    add(other.element, "switch", other.address);
  for (const OsDevice& other : devices)
    add(other.element, "GPU", other.function->address);
}

void WriteNvidia(const Xml& topology, const std::vector<Function>& functions,
                 Snapshot& snapshot) {
  if (snapshot.libraries.contains(source::kNvml.name)) return;
  std::vector<NvidiaGpu> gpus;
  for (const OsDevice& device : DevicesNamed(functions, source::kCuda))
    gpus.push_back(NvidiaGpuOf(device));
  if (!gpus.empty() && !snapshot.libraries.contains(source::kCuda.name))
    WriteCuda(gpus, snapshot);

  gpus.clear();
  Bandwidths bandwidths = BandwidthsNamed(topology, "NVLinkBandwidth");
  if (!bandwidths.empty()) {
    MarkInferred(source::kNvml, fact::kNvlinks.name, "hwloc's bandwidths",
                 snapshot);
  }
  const std::vector<OsDevice> devices = DevicesNamed(functions, source::kNvml);
  for (const OsDevice& device : devices) {
    AddNvlinks(bandwidths[IndexOf(device.element)], functions, devices,
               gpus.emplace_back(NvidiaGpuOf(device)));
  }
  if (gpus.empty()) return;
  WriteNvml(gpus, snapshot);
  InferCuda(gpus, snapshot);
}

void WriteAmd(const Xml& topology, const std::vector<Function>& functions,
              Snapshot& snapshot) {
  Bandwidths bandwidths = BandwidthsNamed(topology, "XGMIBandwidth");
  const std::vector<OsDevice> devices = DevicesNamed(functions, "rsmi");
  std::vector<AmdGpu> gpus;
  for (const OsDevice& device : devices) {
    AmdGpu& gpu = gpus.emplace_back(
        AmdGpu{.device_id = device.function->device,
               .location = device.function->address,
               .unique_id = ParseNumber(device.Info("AMDUUID"), 16),
               .vram_bytes = device.Kib("RSMIVRAMSize")});
    if (const auto gtt = device.Kib("RSMIGTTSize"))
      gpu.attributes["mem_info_gtt_total"] = Cat(*gtt);
    const auto& ends = bandwidths[IndexOf(device.element)];
    for (size_t peer = 0; peer < devices.size(); ++peer) {
      if (const auto end = ends.find(IndexOf(devices[peer].element));
          end != ends.end())
        gpu.xgmi_links[peer] = end->second;
    }
  }
  WriteAmdGpus(gpus, "hwloc", snapshot);
}

void WriteFunction(const Function& function, Snapshot& snapshot) {
  if (function.vendor == 0) return;  // A switch that only NVML knows of.
  StringMap<std::string> attributes = {
      {"class", "0x" + HexDigits(function.type << 8, 6)},
      {"vendor", "0x" + HexDigits(function.vendor, 4)},
      {"device", "0x" + HexDigits(function.device, 4)}};
  if (IsDigits(function.nodes)) attributes["numa_node"] = function.nodes;
  if (!function.processors.empty())
    attributes["local_cpulist"] = function.processors;
  WritePciFolder(function.address, attributes, snapshot);
}

}  // namespace

void ReadHwloc(const Xml& topology, Snapshot& snapshot) {
  std::vector<Function> functions;
  FindFunctions(topology, topology, functions);
  // Displays, accelerators and NVSwitches stay.
  std::erase_if(functions, [](const Function& function) {
    if (function.element->Attribute("subtype") == "NVSwitch") return false;
    const std::optional<Vendor> vendor = VendorOfPciId(function.vendor);
    return !vendor ||
           (function.type >> 8 != 0x03 && function.type >> 8 != 0x12 &&
            (function.type != 0x0680 || vendor != Vendor::kNvidia));
  });
  if (functions.empty()) {
    snapshot.gaps.emplace_back(
        "hwloc's XML lists no GPU, and may have been written without devices; "
        "`lspci -nnk` would tell");
  }
  for (const Function& function : functions) WriteFunction(function, snapshot);
  WriteNvidia(topology, functions, snapshot);
  WriteAmd(topology, functions, snapshot);
}

}  // namespace gputwin
