// What libnvidia-ml tells of the run's processes and their memory.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "fakes/shared/ledger.h"
#include "fakes/shared/nvml_calls.h"
#include "fakes/shared/process.h"
#include "fakes/shared/protocol.h"
#include "src/base/pci_address.h"
#include "src/base/text.h"
#include "src/snapshot/answers.h"

namespace gputwin::fake {
namespace {

constexpr unsigned kNoInstance = UINT_MAX;

bool IsOn(const Share& share, nvml::Device instance) {
  return AskText(nvml::kGetUuid.name, instance).ends_with(share.part);
}

// `device` must be valid.
std::vector<Share> SharesOf(nvml::Device device) {
  nvml::PciInfo pci{};
  // It is read without a call, so that no fault applies.
  const auto index = IndexOf(reinterpret_cast<Word>(GpuOf(device)));
  TextOf(*ActiveRuntime(nvml::kLibrary).devices()[index],
         nvml::kGetPciInfo.name)
      .copy(reinterpret_cast<char*>(&pci), sizeof pci - 1);
  std::vector<Share> shares = ReadShares(
      InHome(kStateFolder),
      PciAddress::Parse(pci.busId).value_or(PciAddress()).ToString());
  std::erase_if(shares, [device](const Share& share) {
    return IsInstance(device) && !IsOn(share, device);
  });
  return shares;
}

// Adds the run's processes to the recorded figures.
template <const auto& kRow, typename Figures>
int GetMemory(nvml::Device device, Figures* figures) {
  int status = nvml::kInvalidArgument;
  if (!IsInstance(device)) {
    status = Discover(kRow, device, figures);
  } else if (nvml::Memory own{}; figures != nullptr) {
    status = Discover(nvml::kGetMemory, device, &own);
    figures->total = own.total;
    figures->free = own.free;
    figures->used = own.used;
    if constexpr (requires { figures->reserved; }) figures->reserved = 0;
  }
  if (status != abi::kSuccess || figures == nullptr) return status;
  for (const Share& share : SharesOf(device)) {
    const uint64_t bytes = std::min(share.bytes, figures->free);
    figures->free -= bytes;
    figures->used += bytes;
  }
  return status;
}

template <typename Info>
int GetProcesses(nvml::Device device, unsigned* count, Info* out) {
  const int status = CheckHandle(device);
  if (status != abi::kSuccess) return status;
  std::vector<Info> processes;
  for (const Share& share : SharesOf(device)) {
    Info& process = processes.emplace_back(Info{share.pid, share.bytes});
    if constexpr (requires { process.gpuInstanceId; }) {
      process.gpuInstanceId = process.computeInstanceId = kNoInstance;
      for (nvml::Device instance : InstancesOf(GpuOf(device))) {
        if (!IsOn(share, instance)) continue;
        Ask("nvmlDeviceGetGpuInstanceId", instance, &process.gpuInstanceId);
        process.computeInstanceId = 0;
      }
    }
  }
  return GiveList(status, count, out, processes);
}

// Nothing draws, encodes video or captures a screen on a simulated GPU, or
// shares it through MPS.
int GetNoProcesses(nvml::Device device, unsigned* count) {
  return Give(CheckHandle(device), count, 0);
}

// No kernel has run, so there is no sample.
int GetProcessUse(nvml::Device device) {
  const int status = CheckHandle(device);
  return status == abi::kSuccess ? nvml::kNotFound : status;
}

// A name that is too long is cut.
int GetProcessName(unsigned pid, char* name, unsigned room) {
  if (name == nullptr || room == 0) return nvml::kInvalidArgument;
  const int file =
      open(Cat("/proc/", pid, "/cmdline").c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return nvml::kNotFound;
  name[std::max<ssize_t>(read(file, name, room - 1), 0)] = '\0';
  close(file);
  return abi::kSuccess;
}

}  // namespace

Interface::Functions ProcessFunctions() {
  return {
      {"nvmlDeviceGetComputeRunningProcesses",
       GetProcesses<nvml::ProcessInfoV1>},
      {"nvmlDeviceGetComputeRunningProcesses_v2",
       GetProcesses<nvml::ProcessInfo>},
      {nvml::kGetComputeProcesses.name, GetProcesses<nvml::ProcessInfo>},
      {"nvmlDeviceGetEncoderSessions", GetNoProcesses},
      {"nvmlDeviceGetFBCSessions", GetNoProcesses},
      {"nvmlDeviceGetGraphicsRunningProcesses", GetNoProcesses},
      {"nvmlDeviceGetGraphicsRunningProcesses_v2", GetNoProcesses},
      {"nvmlDeviceGetGraphicsRunningProcesses_v3", GetNoProcesses},
      {"nvmlDeviceGetMPSComputeRunningProcesses", GetNoProcesses},
      {"nvmlDeviceGetMPSComputeRunningProcesses_v2", GetNoProcesses},
      {"nvmlDeviceGetMPSComputeRunningProcesses_v3", GetNoProcesses},
      {nvml::kGetMemory.name, GetMemory<nvml::kGetMemory, nvml::Memory>},
      {nvml::kGetMemoryV2.name, GetMemory<nvml::kGetMemoryV2, nvml::MemoryV2>},
      {"nvmlDeviceGetProcessUtilization", GetProcessUse},
      {nvml::kGetProcessName.name, GetProcessName},
  };
}

}  // namespace gputwin::fake
