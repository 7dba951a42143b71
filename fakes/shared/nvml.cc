// libnvidia-ml.

#include "src/abi/nvml.h"

#include "fakes/shared/library.h"

namespace gputwin::fake {
namespace {

namespace nvml = abi::nvml;

// Finds the device for which `matches` holds.
template <typename Matches>
int Find(nvml::Device* found, unsigned* index, Matches matches) {
  unsigned count = 0;
  int status = Discover(nvml::kGetCount, &count);
  for (unsigned i = 0; status == abi::kSuccess && i < count; ++i) {
    nvml::Device device = nullptr;
    status = Discover(nvml::kGetHandle, i, &device);
    if (status != abi::kSuccess || !matches(device)) continue;
    return index == nullptr ? Give(status, found, device)
                            : Give(status, index, i);
  }
  return status == abi::kSuccess ? nvml::kNotFound : status;
}

int GetByUuid(const char* wanted, nvml::Device* found) {
  if (wanted == nullptr) return nvml::kInvalidArgument;
  return Find(found, nullptr, [wanted](nvml::Device device) {
    char uuid[96];
    return Discover(nvml::kGetUuid, device, uuid, unsigned{sizeof uuid}) ==
               abi::kSuccess &&
           std::string_view(uuid) == wanted;
  });
}

int GetByPciAddress(const char* wanted, nvml::Device* found) {
  if (wanted == nullptr) return nvml::kInvalidArgument;
  return Find(found, nullptr, [wanted](nvml::Device device) {
    nvml::PciInfo pci{};
    const int status = Discover(nvml::kGetPciInfo, device, &pci);
    return status == abi::kSuccess && IsSamePciAddress(pci.busId, wanted);
  });
}

int GetIndex(nvml::Device wanted, unsigned* index) {
  return Find(nullptr, index,
              [wanted](nvml::Device device) { return device == wanted; });
}

}  // namespace

const Interface& ThisLibrary() {
  static const Interface::Function kFunctions[] = {
      {"nvmlDeviceGetCount",
       +[](unsigned* count) { return Discover(nvml::kGetCount, count); }},
      {"nvmlDeviceGetHandleByIndex",
       +[](unsigned index, nvml::Device* device) {
         return Discover(nvml::kGetHandle, index, device);
       }},
      {"nvmlDeviceGetHandleByPciBusId", GetByPciAddress},
      {"nvmlDeviceGetHandleByPciBusId_v2", GetByPciAddress},
      {"nvmlDeviceGetHandleByUUID", GetByUuid},
      {"nvmlDeviceGetIndex", GetIndex},
      {"nvmlInit", +[] { return Discover(nvml::kInit); }},
      {"nvmlSystemGetCudaDriverVersion_v2",
       +[](int* version) { return Discover(nvml::kGetCudaVersion, version); }},
  };
  static const Interface kInterface{ApiOf(nvml::kLibrary), kFunctions};
  return kInterface;
}

}  // namespace gputwin::fake
