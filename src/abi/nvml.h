// NVIDIA's management library: nvml.h.

#ifndef GPUTWIN_SRC_ABI_NVML_H_
#define GPUTWIN_SRC_ABI_NVML_H_

#include <cstdint>
#include <string_view>

#include "src/abi/abi.h"

namespace gputwin::abi::nvml {

inline constexpr std::string_view kFiles[] = {"libnvidia-ml.so.1",
                                              "libnvidia-ml.so", "nvml.dll"};
inline constexpr LibraryNames kLibrary{"nvml", kFiles};

// clang-format off
inline constexpr int kUninitialized = 1;     // NVML_ERROR_UNINITIALIZED
inline constexpr int kInvalidArgument = 2;   // NVML_ERROR_INVALID_ARGUMENT
inline constexpr int kNotSupported = 3;      // NVML_ERROR_NOT_SUPPORTED
inline constexpr int kInsufficientSize = 7;  // NVML_ERROR_INSUFFICIENT_SIZE
inline constexpr int kDriverNotLoaded = 9;   // NVML_ERROR_DRIVER_NOT_LOADED
inline constexpr int kVersionMismatch = 18;  // NVML_ERROR_LIB_RM_VERSION_MISMATCH
inline constexpr int kUnknown = 999;         // NVML_ERROR_UNKNOWN

inline constexpr unsigned kNoAttach = 2;     // NVML_INIT_FLAG_NO_ATTACH
inline constexpr unsigned kMigEnabled = 1;   // NVML_DEVICE_MIG_ENABLE
// clang-format on

struct PciInfo {  // nvmlPciInfo_t
  char busIdLegacy[16];
  unsigned domain;
  unsigned bus;
  unsigned device;
  unsigned pciDeviceId;  // The device id, then the vendor id in the low half.
  unsigned pciSubSystemId;
  char busId[32];
};

struct Memory {  // nvmlMemory_t
  uint64_t total;
  uint64_t free;
  uint64_t used;
};

using Device = void*;
using GetText = Entry<int(Device, char*, unsigned)>;

inline constexpr Entry<int()> kInit{"nvmlInit_v2"};
inline constexpr Entry<int(unsigned)> kInitWithFlags{"nvmlInitWithFlags"};
inline constexpr Entry<int()> kShutdown{"nvmlShutdown"};
inline constexpr Entry<const char*(int)> kErrorString{"nvmlErrorString"};
inline constexpr Entry<int(char*, unsigned)> kGetDriverVersion{
    "nvmlSystemGetDriverVersion"};
inline constexpr Entry<int(int*)> kGetCudaVersion{
    "nvmlSystemGetCudaDriverVersion"};
inline constexpr Entry<int(unsigned*)> kGetCount{"nvmlDeviceGetCount_v2"};
inline constexpr Entry<int(unsigned, Device*)> kGetHandle{
    "nvmlDeviceGetHandleByIndex_v2"};
inline constexpr GetText kGetName{"nvmlDeviceGetName"};
inline constexpr GetText kGetUuid{"nvmlDeviceGetUUID"};
inline constexpr Entry<int(Device, PciInfo*)> kGetPciInfo{
    "nvmlDeviceGetPciInfo_v3"};
inline constexpr Entry<int(Device, Memory*)> kGetMemory{
    "nvmlDeviceGetMemoryInfo"};
inline constexpr Entry<int(Device, int*, int*)> kGetCapability{
    "nvmlDeviceGetCudaComputeCapability"};
inline constexpr Entry<int(Device, unsigned*, unsigned*)> kGetMigMode{
    "nvmlDeviceGetMigMode"};

}  // namespace gputwin::abi::nvml

#endif  // GPUTWIN_SRC_ABI_NVML_H_
