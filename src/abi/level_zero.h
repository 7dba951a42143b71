// Intel's Level Zero: level_zero/ze_api.h.

#ifndef GPUTWIN_SRC_ABI_LEVEL_ZERO_H_
#define GPUTWIN_SRC_ABI_LEVEL_ZERO_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "src/abi/library.h"
#include "src/abi/statuses/level_zero.h"

namespace gputwin::abi::ze {

inline constexpr std::string_view kFiles[] = {
    "libze_loader.so.1", "libze_loader.so", "ze_loader.dll"};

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

using Gpu = HandleOf<Handle>;

// Each struct starts with its tag, then padding and the address of the next.
inline constexpr Member kChain{4, 12, {}, Form::kDropped};

// clang-format off
// The backend also reads the type and the flags, and multiplies the slices.
inline constexpr Member kDeviceMembers[] = {
    {offsetof(DeviceProperties, name), sizeof DeviceProperties::name, fact::kProduct, Form::kText},
    {offsetof(DeviceProperties, uuid), sizeof DeviceProperties::uuid, fact::kUuid, Form::kUuid},
    {offsetof(DeviceProperties, deviceId), 4, fact::kPciDeviceId},
    {offsetof(DeviceProperties, coreClockRate), 4, fact::kClockMhz},
    {offsetof(DeviceProperties, maxMemAllocSize), 8, "level_zero.max_allocation_bytes"},
    {offsetof(DeviceProperties, numEUsPerSubslice), 4, "level_zero.eus_per_subslice"},
    {offsetof(DeviceProperties, numSlices) + 4, 4, {}, Form::kDropped},
    kChain};

inline constexpr Member kMemoryMembers[] = {
    {offsetof(MemoryProperties, maxBusWidth) + 4, 4, {}, Form::kDropped},
    {offsetof(MemoryProperties, name), sizeof MemoryProperties::name, {}, Form::kText},
    kChain};

inline constexpr Member kPciMembers[] = {
    {offsetof(PciProperties, address), sizeof PciProperties::address, fact::kPciAddress, Form::kPciNumbers},
    kChain};

// Loaders before 1.18 have only the second and third of these.
inline constexpr Entry<int(uint32_t*, Handle*, DriverType*)> kInitDrivers{"zeInitDrivers"};
inline constexpr Query<Flags<kInitGpuOnly>> kInit({
    .name = "zeInit", .privacy = Privacy::kNone, .use = Row::Use::kStart});
inline constexpr Entry<int(uint32_t*, Handle*)> kDriverGet{"zeDriverGet"};
inline constexpr Entry<int(Handle, uint32_t*, Handle*)> kDeviceGet{"zeDeviceGet"};
// By hand, since IpVersion is chained to it.
inline constexpr Query<Gpu, TaggedOut<DeviceProperties>> kGetProperties({
    .name = "zeDeviceGetProperties", .privacy = Privacy::kUuid,
    .members = kDeviceMembers, .use = Row::Use::kByHand});
inline constexpr Entry<int(Handle, uint32_t*, MemoryProperties*)> kGetMemory{"zeDeviceGetMemoryProperties"};
inline constexpr Query<Gpu, TaggedOut<PciProperties>> kGetPci({
    .name = "zeDevicePciGetPropertiesExt", .privacy = Privacy::kNone,
    .members = kPciMembers, .need = Need::kIdentity});

inline constexpr Row kRows[] = {
    RowOf(kInitDrivers), kInit, RowOf(kDriverGet), RowOf(kDeviceGet), kGetProperties, RowOf(kGetMemory), kGetPci,
};
// clang-format on

inline constexpr VendorLibrary kLibrary{
    .id = source::kLevelZero,
    .files = kFiles,
    .vendor = Vendor::kIntel,
    .role = VendorLibrary::Role::kCompute,
    .rows = kRows,
    .statuses = kStatuses,
    .refusals = {.invalid_device = kInvalidArgument,
                 .invalid_argument = kInvalidArgument,
                 .not_supported = kUnsupportedFeature}};

// The key of the IP version in a capture.
inline constexpr char kIpVersionKey[] = "zeDeviceGetProperties:ipVersion";

// Level Zero gives a list in two calls, the first for its length. `list` takes
// a pointer to the count and one to the items, and returns a status.
template <typename Item, typename List>
int ListAll(std::vector<Item>& items, List list) {
  items.clear();
  uint32_t count = 0;
  int status = list(&count, nullptr);
  if (status != kSuccess || count == 0) return status;
  if (count > kMaxCount) return kInvalidArgument;
  items.resize(count);
  status = list(&count, items.data());
  items.resize(status == kSuccess ? std::min<size_t>(count, items.size()) : 0);
  return status;
}

}  // namespace gputwin::abi::ze

#endif  // GPUTWIN_SRC_ABI_LEVEL_ZERO_H_
