#include "src/capture/text/nvidia_gpus.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "src/abi/cuda.h"
#include "src/abi/nvml.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/capture/encoding.h"
#include "src/capture/text/lines.h"
#include "src/target/nvidia.h"
#include "src/target/pci_ids.h"

namespace gputwin {
namespace {

namespace cuda = abi::cuda;
namespace nvml = abi::nvml;

std::optional<uint64_t> CapabilityOfTarget(std::string_view target) {
  const absl::StatusOr<NvidiaTarget> parsed = ParseNvidiaTarget(target);
  if (!parsed.ok()) return std::nullopt;
  return parsed->sm / 10 * 100 + parsed->sm % 10;
}

// The GPU's compute capability. One that is worked out is noted as `fact`.
std::optional<uint64_t> CapabilityOf(const NvidiaGpu& gpu, const char* fact,
                                     Snapshot& snapshot) {
  if (gpu.capability) return gpu.capability;
  const char* basis = "the product name";
  std::optional<uint64_t> capability = CapabilityOfName(gpu.name);
  if (!capability && gpu.pci_ids) {
    basis = "the PCI id";
    const auto known = FindPciGpu(*gpu.pci_ids & 0xffff, *gpu.pci_ids >> 16);
    if (known) capability = CapabilityOfTarget(known->target);
  }
  if (capability) snapshot.inferred[fact] = basis;
  return capability;
}

std::string BusId(const PciAddress& at, int domain_digits) {
  return absl::StrFormat("%0*X:%02X:%02X.%X", domain_digits, at.domain, at.bus,
                         at.device, at.function);
}

Answers CudaDevice(const NvidiaGpu& gpu, size_t index, Snapshot& snapshot) {
  Answers answers;
  const auto attribute = [&answers](int id, uint64_t value) {
    answers[Query(cuda::kGetAttribute.name, id)] = Answer::Number(value);
  };
  if (const auto capability = CapabilityOf(gpu, "cuda.target", snapshot)) {
    attribute(cuda::kCapabilityMajor, *capability / 100);
    attribute(cuda::kCapabilityMinor, *capability % 100);
  } else {
    snapshot.gaps.push_back(
        Cat("the text does not settle the target of NVIDIA GPU ", index,
            gpu.name.empty() ? "" : Cat(" (", Printable(gpu.name), ")"),
            "; `nvidia-smi --query-gpu=name,compute_cap --format=csv` would"));
  }
  if (!gpu.name.empty()) answers[cuda::kGetName.name] = Answer::Text(gpu.name);
  if (gpu.location) {
    answers[cuda::kGetPciBusId.name] = Answer::Text(BusId(*gpu.location, 4));
    attribute(cuda::kPciDomainId, gpu.location->domain);
    attribute(cuda::kPciBusId, gpu.location->bus);
    attribute(cuda::kPciDeviceId, gpu.location->device);
  }
  std::string digits(After(gpu.uuid, "GPU-").value_or(""));
  std::erase(digits, '-');
  if (const auto uuid = FromHex(digits);
      uuid && uuid->size() == cuda::kUuidSize) {
    answers[cuda::kGetUuid.name] = Answer::Bytes(*uuid);
    answers[cuda::kGetUuidV2.name] = Answer::Bytes(*uuid);
  }
  if (gpu.memory_mib)
    answers[cuda::kTotalMem.name] = Answer::Number(*gpu.memory_mib << 20);
  return answers;
}

Answers NvmlDevice(const NvidiaGpu& gpu, Snapshot& snapshot) {
  if (gpu.handle_status != abi::kSuccess)
    return {{nvml::kGetHandle.name, Answer::Status(gpu.handle_status)}};
  Answers answers;
  if (const auto capability = CapabilityOf(gpu, "nvml.target", snapshot))
    answers[nvml::kGetCapability.name] = Answer::Number(*capability);
  if (!gpu.name.empty()) answers[nvml::kGetName.name] = Answer::Text(gpu.name);
  if (!gpu.uuid.empty()) answers[nvml::kGetUuid.name] = Answer::Text(gpu.uuid);
  if (gpu.mig) answers[nvml::kGetMigMode.name] = Answer::Number(*gpu.mig);
  if (gpu.location) {
    nvml::PciInfo pci{
        .domain = gpu.location->domain,
        .bus = gpu.location->bus,
        .device = gpu.location->device,
        .pciDeviceId = static_cast<unsigned>(gpu.pci_ids.value_or(0)),
        .pciSubSystemId = static_cast<unsigned>(gpu.subsystem_ids.value_or(0))};
    BusId(*gpu.location, 4).copy(pci.busIdLegacy, sizeof pci.busIdLegacy - 1);
    BusId(*gpu.location, 8).copy(pci.busId, sizeof pci.busId - 1);
    answers[nvml::kGetPciInfo.name] = Answer::Bytes(BytesOf(pci));
  }
  if (gpu.memory_mib) {
    answers[nvml::kGetMemory.name] =
        Answer::Bytes(BytesOf(nvml::Memory{.total = *gpu.memory_mib << 20}));
  }
  return answers;
}

}  // namespace

std::optional<uint64_t> ParseCapability(std::string_view text) {
  const auto major = DigitsValue<uint8_t>(TakeField(text, '.'));
  const auto minor = DigitsValue<uint8_t>(text);
  if (!major || !minor || *minor > 9) return std::nullopt;
  return *major * 100 + *minor;
}

std::optional<uint64_t> CapabilityOfName(std::string_view name) {
  return CapabilityOfTarget(NvidiaTargetFromProductName(name).value_or(""));
}

void WriteCuda(const std::vector<NvidiaGpu>& gpus, Snapshot& snapshot) {
  Listing& listing = AddLibrary(snapshot, cuda::kLibrary);
  listing.answers[cuda::kInit.name] = Answer::Status(abi::kSuccess);
  listing.answers[cuda::kGetCount.name] = Answer::Status(abi::kSuccess);
  for (const NvidiaGpu& gpu : gpus) {
    listing.devices.push_back(
        CudaDevice(gpu, listing.devices.size(), snapshot));
  }
}

void WriteNvml(const std::vector<NvidiaGpu>& gpus, Snapshot& snapshot) {
  Listing& listing = AddLibrary(snapshot, nvml::kLibrary);
  listing.answers[nvml::kInit.name] = Answer::Status(abi::kSuccess);
  listing.answers[nvml::kGetCount.name] = Answer::Status(abi::kSuccess);
  for (const NvidiaGpu& gpu : gpus)
    listing.devices.push_back(NvmlDevice(gpu, snapshot));
}

}  // namespace gputwin
