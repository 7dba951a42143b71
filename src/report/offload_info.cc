#include "src/report/offload_info.h"

#include <algorithm>
#include <array>

#include "src/abi/cuda.h"
#include "src/abi/hsa_names.h"
#include "src/base/printable.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

using Number = std::optional<uint64_t>;
using Text = std::optional<std::string>;
using Dimensions = std::array<Number, 3>;

// liboffload's limit where a device's is larger, and its figure for the host.
constexpr uint64_t kMaxWorkSize = UINT32_MAX;

struct OffloadDevice {
  std::string_view platform;
  std::string_view backend;
  std::string_view type = "GPU";
  Text name, product, uid, driver_version;
  Number group_size;
  Dimensions group_dimensions;
  Number work_size;
  Dimensions work_dimensions;
  Number vendor_id, compute_units, clock_mhz, memory_clock_mhz, memory,
      shared_memory;
};

// liboffload gives these for every device, whatever it can do.
constexpr std::string_view kSameForAll =
    R"(Single Precision Floating Point Capability: 127 { CORRECTLY_ROUNDED_DIVIDE_SQRT ROUND_TO_NEAREST ROUND_TO_ZERO ROUND_TO_INF INF_NAN DENORM FMA }
Double Precision Floating Point Capability: 127 { CORRECTLY_ROUNDED_DIVIDE_SQRT ROUND_TO_NEAREST ROUND_TO_ZERO ROUND_TO_INF INF_NAN DENORM FMA }
Half Precision Floating Point Capability: 0 { }
Native Vector Width For Char: 1
Native Vector Width For Short: 1
Native Vector Width For Int: 1
Native Vector Width For Long: 1
Native Vector Width For Float: 1
Native Vector Width For Double: 1
Native Vector Width For Half: 0
)";

std::string Shown(const Text& text) {
  return text ? Printable(*text) : "Unknown";
}
std::string Shown(Number number, std::string_view unit = "") {
  return number ? Cat(*number, unit) : "Unknown";
}
std::string Shown(const Dimensions& size) {
  return Cat("{x: ", Shown(size[0]), ", y: ", Shown(size[1]),
             ", z: ", Shown(size[2]), "}");
}

// `first` is the key of an array's first element.
Dimensions DimensionsOf(const Facts& facts, Key<uint64_t> first) {
  const std::string_view stem = first.name.substr(0, first.name.size() - 1);
  return {facts.Get(first), facts.Number(Cat(stem, 1)),
          facts.Number(Cat(stem, 2))};
}

// The product of the dimensions, up to kMaxWorkSize.
Number Volume(const Dimensions& size) {
  uint64_t volume = 1;
  for (const Number side : size) {
    if (!side) return std::nullopt;
    volume = std::min(volume * std::min(*side, kMaxWorkSize), kMaxWorkSize);
  }
  return volume;
}

OffloadDevice FromGpu(const Device& gpu, const Inventory& inventory) {
  const Facts& facts = gpu.facts;
  OffloadDevice device{.product = facts.Get(fact::kProduct),
                       .uid = facts.Get(fact::kUid),
                       .compute_units = facts.Get(fact::kComputeUnits),
                       .clock_mhz = facts.Get(fact::kClockMhz),
                       .memory_clock_mhz = facts.Get(fact::kMemoryClockMhz),
                       .memory = facts.Get(fact::kMemoryBytes),
                       .shared_memory = facts.Get(fact::kSharedMemoryBytes)};
  if (gpu.vendor == Vendor::kAmd) {
    const Facts& system = inventory.Source(source::kHsa)->system;
    device.platform = device.backend = "AMDGPU";
    device.name = facts.Get(fact::kTarget);
    if (system.Get(abi::hsa::NumberKey("hsa.version_major"))) {
      device.driver_version =
          Cat(Shown(system.Get(abi::hsa::NumberKey("hsa.version_major"))), ".",
              Shown(system.Get(abi::hsa::NumberKey("hsa.version_minor"))));
    }
    device.group_size =
        facts.Get(abi::hsa::NumberKey("hsa.workgroup_max_size"));
    device.group_dimensions =
        DimensionsOf(facts, abi::hsa::NumberKey("hsa.workgroup_max_dim.0"));
    device.work_size = facts.Get(abi::hsa::NumberKey("hsa.grid_max_size"));
    device.work_dimensions =
        DimensionsOf(facts, abi::hsa::NumberKey("hsa.grid_max_dim.0"));
    device.vendor_id = 0x1022;  // LLVM gives the id of AMD's CPUs.
  } else {
    device.platform = device.backend = "CUDA";
    device.name = device.product;
    if (const Number version =
            inventory.Source(source::kCuda)->system.Get(fact::kCudaVersion)) {
      device.driver_version = Cat(*version);
    }
    device.group_size =
        facts.Get(abi::cuda::NumberKey("cuda.max_threads_per_block"));
    device.group_dimensions =
        DimensionsOf(facts, abi::cuda::NumberKey("cuda.max_block_dim.0"));
    device.work_dimensions =
        DimensionsOf(facts, abi::cuda::NumberKey("cuda.max_grid_dim.0"));
    device.work_size = Volume(device.work_dimensions);
    device.vendor_id = 0x10de;
  }
  return device;
}

// liboffload's host device is the same on every machine. Its driver version is
// the LLVM release that this follows.
OffloadDevice HostDevice() {
  return {.platform = "Host",
          .backend = "HOST",
          .type = "HOST",
          .name = "Virtual Host Device",
          .product = "Virtual Host Device",
          .uid = "HOST",
          .driver_version = "22.1.8",
          .group_size = 1,
          .group_dimensions = {1, 1, 1},
          .work_size = kMaxWorkSize,
          .work_dimensions = {kMaxWorkSize, kMaxWorkSize, kMaxWorkSize},
          .vendor_id = 0,
          .compute_units = 1,
          .clock_mhz = 64,
          .memory_clock_mhz = 64,
          .memory = 0,
          .shared_memory = 0};
}

void Print(const OffloadDevice& device, std::string& text) {
  const auto line = [&](std::string_view label, std::string_view value) {
    Append(text, label, ": ", value, "\n");
  };
  Append(text, "\n[", Shown(device.product), "]\n");
  line("Platform Name", device.platform);
  line("Platform Vendor Name", "Unknown platform vendor");
  line("Platform Version", "v0.0.1");
  line("Platform Backend", device.backend);
  line("Name", Shown(device.name));
  line("Product Name", Shown(device.product));
  line("UID", Shown(device.uid));
  line("Type", device.type);
  line("Driver Version", Shown(device.driver_version));
  line("Max Work Group Size", Shown(device.group_size));
  line("Max Work Group Size Per Dimension", Shown(device.group_dimensions));
  line("Max Work Size", Shown(device.work_size));
  line("Max Work Size Per Dimension", Shown(device.work_dimensions));
  line("Vendor ID", Shown(device.vendor_id));
  line("Num Compute Units", Shown(device.compute_units));
  line("Max Clock Frequency", Shown(device.clock_mhz, " MHz"));
  line("Memory Clock Rate", Shown(device.memory_clock_mhz, " MHz"));
  line("Address Bits", "64");
  line("Max Mem Allocation Size", Shown(device.memory, " B"));
  line("Global Mem Size", Shown(device.memory, " B"));
  line("Work Group Shared Mem Size", Shown(device.shared_memory, " B"));
  text += kSameForAll;
}

}  // namespace

std::string OffloadDeviceInfo(const Inventory& inventory) {
  std::string text = Cat("Liboffload Version: 0.0.1\nNum Devices: ",
                         inventory.devices.size() + 1, "\n");
  for (const Device& gpu : inventory.devices)
    Print(FromGpu(gpu, inventory), text);
  Print(HostDevice(), text);
  return text;
}

}  // namespace gputwin
