// Intel's Level Zero: level_zero/ze_api.h.

#ifndef GPUTWIN_SRC_ABI_LEVEL_ZERO_H_
#define GPUTWIN_SRC_ABI_LEVEL_ZERO_H_

#include <cstdint>
#include <string_view>

#include "src/abi/abi.h"

namespace gputwin::abi::ze {

inline constexpr std::string_view kFiles[] = {
    "libze_loader.so.1", "libze_loader.so", "ze_loader.dll"};
inline constexpr LibraryNames kLibrary{"level_zero", kFiles};

// clang-format off
inline constexpr int kUninitialized = 0x78000001;      // ZE_RESULT_ERROR_UNINITIALIZED
inline constexpr int kUnsupportedFeature = 0x78000003; // ZE_RESULT_ERROR_UNSUPPORTED_FEATURE
inline constexpr int kInvalidArgument = 0x78000004;    // ZE_RESULT_ERROR_INVALID_ARGUMENT

inline constexpr uint32_t kInitGpuOnly = 1;            // ZE_INIT_FLAG_GPU_ONLY
inline constexpr uint32_t kDriverTypeGpu = 1;          // ZE_INIT_DRIVER_TYPE_FLAG_GPU
inline constexpr uint32_t kDeviceTypeGpu = 1;          // ZE_DEVICE_TYPE_GPU
inline constexpr uint32_t kFlagIntegrated = 1;         // ZE_DEVICE_PROPERTY_FLAG_INTEGRATED
inline constexpr uint32_t kFlagSubdevice = 2;          // ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE

inline constexpr uint32_t kDriverTypeTag = 0x20021;    // ZE_STRUCTURE_TYPE_INIT_DRIVER_TYPE_DESC
inline constexpr uint32_t kDeviceTag = 3;              // ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES
inline constexpr uint32_t kIpVersionTag = 0x1000f;     // ZE_STRUCTURE_TYPE_DEVICE_IP_VERSION_EXT
inline constexpr uint32_t kMemoryTag = 7;              // ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES
inline constexpr uint32_t kPciTag = 0x10008;           // ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES
// clang-format on

struct DriverType {  // ze_init_driver_type_desc_t
  uint32_t stype = kDriverTypeTag;
  void* pNext;
  uint32_t flags;
};

struct DeviceProperties {  // ze_device_properties_t
  uint32_t stype = kDeviceTag;
  void* pNext;
  uint32_t type;
  uint32_t vendorId;
  uint32_t deviceId;
  uint32_t flags;
  uint32_t subdeviceId;
  uint32_t coreClockRate;
  uint64_t maxMemAllocSize;
  uint32_t maxHardwareContexts;
  uint32_t maxCommandQueuePriority;
  uint32_t numThreadsPerEU;
  uint32_t physicalEUSimdWidth;
  uint32_t numEUsPerSubslice;
  uint32_t numSubslicesPerSlice;
  uint32_t numSlices;
  uint64_t timerResolution;
  uint32_t timestampValidBits;
  uint32_t kernelTimestampValidBits;
  uint8_t uuid[16];
  char name[256];
};

// Chained to DeviceProperties. A driver that does not know it leaves it alone.
struct IpVersion {  // ze_device_ip_version_ext_t
  uint32_t stype = kIpVersionTag;
  void* pNext;
  uint32_t ipVersion;
};

struct MemoryProperties {  // ze_device_memory_properties_t
  uint32_t stype = kMemoryTag;
  void* pNext;
  uint32_t flags;
  uint32_t maxClockRate;
  uint32_t maxBusWidth;
  uint64_t totalSize;
  char name[256];
};

struct PciProperties {  // ze_pci_ext_properties_t
  uint32_t stype = kPciTag;
  void* pNext;
  uint32_t address[4];  // Domain, bus, device, function.
  int64_t maxSpeed[2];
};

using Handle = void*;

// Loaders before 1.18 have only the second and third of these.
inline constexpr Entry<int(uint32_t*, Handle*, DriverType*)> kInitDrivers{
    "zeInitDrivers"};
inline constexpr Entry<int(uint32_t)> kInit{"zeInit"};
inline constexpr Entry<int(uint32_t*, Handle*)> kDriverGet{"zeDriverGet"};
inline constexpr Entry<int(Handle, uint32_t*, Handle*)> kDeviceGet{
    "zeDeviceGet"};
inline constexpr Entry<int(Handle, DeviceProperties*)> kGetProperties{
    "zeDeviceGetProperties"};
inline constexpr Entry<int(Handle, uint32_t*, MemoryProperties*)> kGetMemory{
    "zeDeviceGetMemoryProperties"};
inline constexpr Entry<int(Handle, PciProperties*)> kGetPci{
    "zeDevicePciGetPropertiesExt"};

}  // namespace gputwin::abi::ze

#endif  // GPUTWIN_SRC_ABI_LEVEL_ZERO_H_
