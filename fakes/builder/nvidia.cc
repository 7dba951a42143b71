// NVIDIA's driver: its files, and the answers of CUDA and NVML.

#include "src/target/nvidia.h"

#include <algorithm>

#include "fakes/builder/plan.h"
#include "src/abi/cuda.h"
#include "src/abi/nvml.h"
#include "src/base/text.h"
#include "src/base/uuid.h"

namespace gputwin::builder {
namespace {

namespace cuda = abi::cuda;
namespace nvml = abi::nvml;

constexpr std::string_view kDriverVersion = "580.95.05";
constexpr int kCudaVersion = 13000;

uint32_t SmOf(const Card& card) {
  return ParseNvidiaTarget(card.model.target)->sm;
}

// A multiprocessor's limits, from a compute capability up to the next one here.
struct UnitLimits {
  uint32_t sm;
  uint32_t threads;
  uint32_t shared_kib;
  uint32_t block_shared_kib;
};

constexpr UnitLimits kUnitLimits[] = {
    {0, 2048, 64, 48},    {70, 2048, 96, 96},   {75, 1024, 64, 64},
    {80, 2048, 164, 163}, {86, 1536, 100, 99},  {87, 1536, 164, 163},
    {89, 1536, 100, 99},  {90, 2048, 228, 227}, {110, 1536, 228, 227},
    {120, 1536, 100, 99}};

std::string UuidText(std::string_view bytes) {
  return "GPU-" + FormatUuid(bytes);
}

Facts NvmlFacts(const Card& card) {
  Facts facts = card.CommonFacts();
  SetCapability(facts, SmOf(card) / 10, SmOf(card) % 10);
  facts.Set(fact::kUuid, UuidText(card.uuid()));
  if (SmOf(card) == 80 || SmOf(card) == 90 || SmOf(card) == 100 ||
      card.options.mig)
    facts.Set(fact::kMig, card.options.mig);
  return facts;
}

// With MIG, CUDA gets an instance that is half the card.
Facts CudaFacts(const Card& card) {
  const UnitLimits& unit = *std::prev(
      std::ranges::upper_bound(kUnitLimits, SmOf(card), {}, &UnitLimits::sm));
  const uint32_t share = card.options.mig ? 2 : 1;
  Facts facts = NvmlFacts(card);
  facts.Set(fact::kMemoryBytes, card.memory_bytes() / share);
  facts.Set(fact::kComputeUnits, card.model.units / share);
  facts.Set(fact::kSharedMemoryBytes, 49152);
  facts.Set(fact::kWavefrontSize, 32);
  const struct {
    cuda::NumberKey key;
    uint32_t value;
  } numbers[] = {
      {"cuda.max_threads_per_block", 1024},
      {"cuda.max_block_dim.0", 1024},
      {"cuda.max_block_dim.1", 1024},
      {"cuda.max_block_dim.2", 64},
      {"cuda.max_grid_dim.0", INT32_MAX},
      {"cuda.max_grid_dim.1", 65535},
      {"cuda.max_grid_dim.2", 65535},
      {"cuda.constant_memory_bytes", 65536},
      {"cuda.registers_per_block", 65536},
      {"cuda.registers_per_unit", 65536},
      {"cuda.threads_per_unit", unit.threads},
      {"cuda.shared_bytes_per_unit", unit.shared_kib * 1024},
      {"cuda.opt_in_shared_bytes", unit.block_shared_kib * 1024},
      {"cuda.maps_host_memory", 1},
      {"cuda.compute_mode", 0},
      {"cuda.concurrent_kernels", 1},
      {"cuda.unified_addressing", 1},
      {"cuda.managed_memory", 1},
      {"cuda.memory_bus_width", card.model.bus_width},
      {"cuda.l2_cache_bytes", card.model.l2_kib * 1024},
  };
  for (const auto& [key, value] : numbers) facts.Set(key, value);
  return facts;
}

std::vector<Facts> FactsOfEach(const std::vector<Card>& cards,
                               Facts (*facts_of)(const Card&)) {
  std::vector<Facts> all;
  std::ranges::transform(cards, std::back_inserter(all), facts_of);
  return all;
}

void AddKernelFiles(const std::vector<Card>& cards, Snapshot& snapshot) {
  // The open module needs Turing or later, and Blackwell needs the open module.
  const bool open = std::ranges::all_of(
      cards, [](const Card& card) { return SmOf(card) >= 75; });
  AddFile(snapshot, "/proc/driver/nvidia/version",
          Cat("NVRM version: NVIDIA UNIX ",
              open ? "Open Kernel Module for x86_64" : "x86_64 Kernel Module",
              "  ", kDriverVersion, "\n"));
  AddFile(snapshot, "/sys/module/nvidia/version", Cat(kDriverVersion, "\n"));
  AddFile(snapshot, "/sys/module/nvidia_uvm/initstate", "live\n");
  for (const char* node : {"/dev/nvidiactl", "/dev/nvidia-uvm"})
    AddDeviceNode(snapshot, node, 0666, 0);
  for (size_t minor = 0; minor < cards.size(); ++minor) {
    const Card& card = cards[minor];
    AddDeviceNode(snapshot, Cat("/dev/nvidia", minor), 0666, 0);
    AddFile(snapshot,
            Cat("/proc/driver/nvidia/gpus/", card.address(), "/information"),
            Cat("Model: \t\t ", card.model.product, "\nGPU UUID: \t ",
                UuidText(card.uuid()), "\nBus Location: \t ", card.address(),
                "\nDevice Minor: \t ", minor, "\nGPU Excluded:\t No\n"));
  }
}

}  // namespace

void AddNvidia(const Plan& plan, Snapshot& snapshot) {
  std::vector<Card> cards = plan.CardsOf(Vendor::kNvidia);
  if (cards.empty()) return;
  if (plan.system == System::kLinux) AddKernelFiles(cards, snapshot);
  const std::string folder = plan.system == System::kWsl
                                 ? "/usr/lib/wsl/lib/"
                                 : "/usr/lib/x86_64-linux-gnu/";

  Facts system;
  system.Set(fact::kVersion, std::string(kDriverVersion));
  system.Set(fact::kCudaVersion, kCudaVersion);

  LibraryRecord& management =
      AddLibrary(snapshot, nvml::kLibrary,
                 plan.LibraryPath(folder + "libnvidia-ml.so.1", "nvml.dll"),
                 system, FactsOfEach(cards, NvmlFacts));
  for (Answers& device : management.listing.devices)
    device.emplace(nvml::kGetMigMode.name, Answer::Status(nvml::kNotSupported));

  // CUDA puts the fastest GPU first.
  std::ranges::stable_sort(cards, std::greater(), [](const Card& card) {
    return card.model.units * card.model.clock_mhz;
  });
  LibraryRecord& driver =
      AddLibrary(snapshot, cuda::kLibrary,
                 plan.LibraryPath(folder + "libcuda.so.1", "nvcuda.dll"),
                 system, FactsOfEach(cards, CudaFacts));
  // Only the newer function gives an instance a UUID of its own.
  for (size_t i = 0; i < cards.size(); ++i) {
    if (cards[i].options.mig) {
      std::ranges::reverse(
          driver.listing.devices[i][cuda::kGetUuidV2.name].data);
    }
  }
}

}  // namespace gputwin::builder
