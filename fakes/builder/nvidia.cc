// NVIDIA's driver: its files, and the answers of CUDA and NVML.

#include "src/target/nvidia.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "fakes/builder/plan.h"
#include "src/abi/cuda.h"
#include "src/abi/cuda_extras.h"
#include "src/abi/nvml.h"
#include "src/base/text.h"
#include "src/visibility/visibility.h"

namespace gputwin::builder {
namespace {

namespace cuda = abi::cuda;
namespace nvml = abi::nvml;

constexpr std::string_view kDriverVersion = "580.95.05";
constexpr int kCudaVersion = 13000;

// As driver 580 gives them.
constexpr KnownError kCudaErrors[] = {
    {abi::kSuccess, "CUDA_SUCCESS", "no error"},
    {cuda::kInvalidValue, "CUDA_ERROR_INVALID_VALUE", "invalid argument"},
    {cuda::kNotInitialized, "CUDA_ERROR_NOT_INITIALIZED",
     "initialization error"},
    {cuda::kNoDevice, "CUDA_ERROR_NO_DEVICE",
     "no CUDA-capable device is detected"},
    {cuda::kInvalidDevice, "CUDA_ERROR_INVALID_DEVICE",
     "invalid device ordinal"},
    {cuda::kNotSupported, "CUDA_ERROR_NOT_SUPPORTED",
     "operation not supported"},
    {cuda::kSystemNotReady, "CUDA_ERROR_SYSTEM_NOT_READY",
     "system not yet initialized"},
    {cuda::kDriverMismatch, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
     "system has unsupported display driver / cuda driver combination"},
    {cuda::kCompatNotSupported, "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
     "forward compatibility was attempted on non supported HW"},
    {cuda::kUnknown, "CUDA_ERROR_UNKNOWN", "unknown error"},
};

constexpr std::pair<int, std::string_view> kNvmlErrors[] = {
    {abi::kSuccess, "Success"},
    {nvml::kUninitialized, "Uninitialized"},
    {nvml::kInvalidArgument, "Invalid Argument"},
    {nvml::kNotSupported, "Not Supported"},
    {nvml::kDriverNotLoaded, "Driver Not Loaded"},
    {nvml::kVersionMismatch, "Driver/library version mismatch"},
};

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

Answers CudaDevice(const Card& card) {
  const UnitLimits& unit = *std::prev(
      std::ranges::upper_bound(kUnitLimits, SmOf(card), {}, &UnitLimits::sm));
  const GpuModel& model = card.model;
  const uint32_t share = card.options.mig ? 2 : 1;
  std::string instance_uuid = card.uuid();
  if (card.options.mig) std::ranges::reverse(instance_uuid);
  Answers answers = {
      {cuda::kGetName.name, Answer::Text(model.product)},
      {cuda::kGetPciBusId.name,
       Answer::Text(absl::AsciiStrToUpper(card.address()))},
      {cuda::kGetUuid.name, Answer::Bytes(card.uuid())},
      {cuda::kGetUuidV2.name, Answer::Bytes(instance_uuid)},
      {cuda::kTotalMem.name, Answer::Number(card.memory_bytes() / share)}};
  const std::pair<int, uint32_t> attributes[] = {
      {cuda::kMaxThreadsPerBlock, 1024},
      {cuda::kMaxBlockDimX, 1024},
      {cuda::kMaxBlockDimX + 1, 1024},
      {cuda::kMaxBlockDimX + 2, 64},
      {cuda::kMaxGridDimX, INT32_MAX},
      {cuda::kMaxGridDimX + 1, 65535},
      {cuda::kMaxGridDimX + 2, 65535},
      {cuda::kSharedMemoryPerBlock, 49152},
      {cuda::kWarpSize, 32},
      {cuda::kConstantMemory, 65536},
      {cuda::kRegistersPerBlock, 65536},
      {cuda::kRegistersPerUnit, 65536},
      {cuda::kThreadsPerUnit, unit.threads},
      {cuda::kSharedMemoryPerUnit, unit.shared_kib * 1024},
      {cuda::kSharedMemoryOptIn, unit.block_shared_kib * 1024},
      {cuda::kCanMapHostMemory, 1},
      {cuda::kComputeMode, 0},
      {cuda::kConcurrentKernels, 1},
      {cuda::kUnifiedAddressing, 1},
      {cuda::kManagedMemory, 1},
      {cuda::kClockRate, model.clock_mhz * 1000},
      {cuda::kMultiprocessorCount, model.units / share},
      {cuda::kIntegrated, 0},
      {cuda::kPciBusId, card.bus},
      {cuda::kPciDeviceId, card.slot},
      {cuda::kPciDomainId, card.domain},
      {cuda::kMemoryClockRate, model.memory_clock_mhz * 1000},
      {cuda::kMemoryBusWidth, model.bus_width},
      {cuda::kL2CacheSize, model.l2_kib * 1024},
      {cuda::kCapabilityMajor, SmOf(card) / 10},
      {cuda::kCapabilityMinor, SmOf(card) % 10},
  };
  for (const auto& [id, value] : attributes)
    answers[Query(cuda::kGetAttribute.name, id)] = Answer::Number(value);
  return answers;
}

Answers NvmlDevice(const Card& card) {
  nvml::PciInfo pci{
      .domain = card.domain,
      .bus = card.bus,
      .device = card.slot,
      .pciDeviceId = uint32_t{card.model.device_id} << 16 | 0x10de};
  CopyText(pci.busIdLegacy, absl::AsciiStrToUpper(card.address()));
  CopyText(pci.busId, absl::AsciiStrToUpper("0000" + card.address()));
  const bool has_mig = SmOf(card) == 80 || SmOf(card) == 90 ||
                       SmOf(card) == 100 || card.options.mig;
  return {
      {nvml::kGetName.name, Answer::Text(card.model.product)},
      {nvml::kGetUuid.name, Answer::Text(visibility::CudaUuid(card.uuid()))},
      {nvml::kGetPciInfo.name, Answer::Bytes(BytesOf(pci))},
      {nvml::kGetMemory.name,
       Answer::Bytes(
           BytesOf(nvml::Memory{card.memory_bytes(), card.memory_bytes(), 0}))},
      {nvml::kGetCapability.name,
       Answer::Number(SmOf(card) / 10 * 100 + SmOf(card) % 10)},
      {nvml::kGetMigMode.name, has_mig
                                   ? Answer::Number(card.options.mig ? 1 : 0)
                                   : Answer::Status(nvml::kNotSupported)}};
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
                visibility::CudaUuid(card.uuid()), "\nBus Location: \t ",
                card.address(), "\nDevice Minor: \t ", minor,
                "\nGPU Excluded:\t No\n"));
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

  Listing& management =
      AddLibrary(snapshot, nvml::kLibrary.id,
                 plan.LibraryPath(folder + "libnvidia-ml.so.1", "nvml.dll"),
                 {nvml::kInit.name, nvml::kGetCount.name})
          .listing;
  management.answers[nvml::kGetDriverVersion.name] =
      Answer::Text(kDriverVersion);
  management.answers[nvml::kGetCudaVersion.name] = Answer::Number(kCudaVersion);
  for (const auto& [status, words] : kNvmlErrors) {
    management.answers[Query(nvml::kErrorString.name, status)] =
        Answer::Text(words);
  }
  for (const Card& card : cards) management.devices.push_back(NvmlDevice(card));

  Listing& driver =
      AddLibrary(snapshot, cuda::kLibrary.id,
                 plan.LibraryPath(folder + "libcuda.so.1", "nvcuda.dll"),
                 {cuda::kInit.name, cuda::kGetCount.name})
          .listing;
  driver.answers[cuda::kDriverGetVersion.name] = Answer::Number(kCudaVersion);
  for (const KnownError& error : kCudaErrors) {
    driver.answers[Query(cuda::kGetErrorName.name, error.status)] =
        Answer::Text(error.name);
    driver.answers[Query(cuda::kGetErrorString.name, error.status)] =
        Answer::Text(error.words);
  }
  // CUDA puts the fastest GPU first.
  std::ranges::stable_sort(cards, std::greater(), [](const Card& card) {
    return card.model.units * card.model.clock_mhz;
  });
  for (const Card& card : cards) driver.devices.push_back(CudaDevice(card));
}

}  // namespace gputwin::builder
