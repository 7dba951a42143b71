// libnvidia-ml's ways from one handle to others.

#include <algorithm>
#include <array>

#include "fakes/shared/nvml_calls.h"

namespace gputwin::fake {
namespace {

using Devices = std::vector<nvml::Device>;

// Finds the GPU or the instance for which `matches` holds.
template <typename Matches>
int Find(const char* wanted, nvml::Device* found, Matches matches) {
  if (wanted == nullptr) return nvml::kInvalidArgument;
  Devices all;
  if (const int status = ListGpus(all); status != abi::kSuccess) return status;
  for (nvml::Device gpu : Devices(all))
    std::ranges::copy(InstancesOf(gpu), std::back_inserter(all));
  const auto match = std::ranges::find_if(all, matches);
  return match == all.end() ? nvml::kNotFound
                            : Give(abi::kSuccess, found, *match);
}

int GetByUuid(const char* wanted, nvml::Device* found) {
  return Find(wanted, found, [wanted](nvml::Device device) {
    return AskText(nvml::kGetUuid.name, device) == wanted;
  });
}

int GetBySerial(const char* wanted, nvml::Device* found) {
  return Find(wanted, found, [wanted](nvml::Device device) {
    return *wanted != '\0' && AskText("nvmlDeviceGetSerial", device) == wanted;
  });
}

int GetByPciAddress(const char* wanted, nvml::Device* found) {
  return Find(wanted, found, [wanted](nvml::Device device) {
    nvml::PciInfo pci{};
    const int status = Discover(nvml::kGetPciInfo, device, &pci);
    return status == abi::kSuccess && IsSamePciAddress(pci.busId, wanted);
  });
}

// An instance is counted within its GPU.
int GetIndex(nvml::Device device, unsigned* index) {
  const auto handle = reinterpret_cast<Word>(device);
  return Give(CheckHandle(device), index,
              IsInstance(device) ? PartOf(handle) - 1 : IndexOf(handle));
}

int CheckInstance(nvml::Device device) {
  const int status = CheckHandle(device);
  return status == abi::kSuccess && !IsInstance(device) ? nvml::kNotSupported
                                                        : status;
}

int GetMaxInstances(nvml::Device device, unsigned* count) {
  unsigned mode = 0;
  const bool has_mig =
      Discover(nvml::kGetMigMode, device, &mode, &mode) == abi::kSuccess;
  return Give(CheckHandle(device), count,
              has_mig ? nvml::EachInstance::kArgument.constant : 0);
}

// A count of 0 asks for the size of the list.
template <typename Matches>
int GiveGpus(unsigned* count, nvml::Device* out, Matches matches) {
  Devices gpus;
  const int status = ListGpus(gpus);
  std::erase_if(gpus, [&](nvml::Device gpu) { return !matches(gpu); });
  return count != nullptr && *count == 0 ? Give(status, count, gpus.size())
                                         : GiveList(status, count, out, gpus);
}

int GetNearest(nvml::Device device, unsigned level, unsigned* count,
               nvml::Device* out) {
  if (const int status = CheckHandle(device); status != abi::kSuccess)
    return status;
  return GiveGpus(count, out, [=](nvml::Device other) {
    unsigned path = 0;
    return other != device &&
           Ask("nvmlDeviceGetTopologyCommonAncestor", device, other, &path) ==
               abi::kSuccess &&
           path <= level;
  });
}

int GetNearProcessor(unsigned processor, unsigned* count, nvml::Device* out) {
  std::array<uint64_t, abi::kBitsSize / 8> bits{};
  if (processor / 64 >= bits.size()) return nvml::kInvalidArgument;
  return GiveGpus(count, out, [&](nvml::Device gpu) {
    return Ask("nvmlDeviceGetCpuAffinity", gpu, bits.size(), bits.data()) ==
               abi::kSuccess &&
           (bits.at(processor / 64) >> processor % 64 & 1) != 0;
  });
}

}  // namespace

bool IsInstance(nvml::Device device) {
  return PartOf(reinterpret_cast<Word>(device)) != 0;
}

nvml::Device GpuOf(nvml::Device device) {
  return reinterpret_cast<nvml::Device>(
      OwnerOf(reinterpret_cast<Word>(device)));
}

Devices InstancesOf(nvml::Device gpu) {
  Devices instances;
  for (int i = 0; i < nvml::EachInstance::kArgument.constant; ++i) {
    if (nvml::Device instance = nullptr;
        Discover(nvml::kGetInstance, gpu, i, &instance) == abi::kSuccess) {
      instances.push_back(instance);
    }
  }
  return instances;
}

int CheckHandle(nvml::Device device) {
  const int64_t index = IndexOf(reinterpret_cast<Word>(GpuOf(device)));
  nvml::Device gpu = nullptr;
  const int status = Discover(nvml::kGetHandle, index, &gpu);
  return status == abi::kSuccess && IsInstance(device) &&
                 std::ranges::count(InstancesOf(gpu), device) == 0
             ? nvml::kInvalidArgument
             : status;
}

int ListGpus(Devices& gpus) {
  unsigned count = 0;
  const int status = Discover(nvml::kGetCount, &count);
  for (unsigned i = 0; i < count; ++i) {
    if (nvml::Device gpu = nullptr;
        Discover(nvml::kGetHandle, i, &gpu) == abi::kSuccess) {
      gpus.push_back(gpu);
    }
  }
  return status;
}

Interface::Functions HandleFunctions() {
  return {
      {"nvmlDeviceGetDeviceHandleFromMigDeviceHandle",
       +[](nvml::Device device, nvml::Device* gpu) {
         return Give(CheckInstance(device), gpu, GpuOf(device));
       }},
      {"nvmlDeviceGetHandleByPciBusId", GetByPciAddress},
      {"nvmlDeviceGetHandleByPciBusId_v2", GetByPciAddress},
      {"nvmlDeviceGetHandleBySerial", GetBySerial},
      {"nvmlDeviceGetHandleByUUID", GetByUuid},
      {"nvmlDeviceGetIndex", GetIndex},
      {"nvmlDeviceGetMaxMigDeviceCount", GetMaxInstances},
      {"nvmlDeviceGetTopologyNearestGpus", GetNearest},
      {"nvmlDeviceIsMigDeviceHandle",
       +[](nvml::Device device, unsigned* is_instance) {
         return Give(CheckHandle(device), is_instance,
                     IsInstance(device) ? 1 : 0);
       }},
      {"nvmlSystemGetTopologyGpuSet", GetNearProcessor},
  };
}

}  // namespace gputwin::fake
