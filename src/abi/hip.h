// AMD's HIP runtime: hip/hip_runtime_api.h.

#ifndef GPUTWIN_SRC_ABI_HIP_H_
#define GPUTWIN_SRC_ABI_HIP_H_

#include <cstddef>
#include <string_view>

#include "src/abi/library.h"
#include "src/abi/statuses/hip.h"

namespace gputwin::abi::hip {

inline constexpr std::string_view kFiles[] = {
    "libamdhip64.so.8", "libamdhip64.so.7", "libamdhip64.so.6",
    "libamdhip64.so.5", "libamdhip64.so.4", "libamdhip64.so",
    "amdhip64_7.dll",   "amdhip64_6.dll",   "amdhip64.dll"};

inline constexpr int kInvalidValue = 1;         // hipErrorInvalidValue
inline constexpr int kInsufficientDriver = 35;  // hipErrorInsufficientDriver
inline constexpr int kNoDevice = 100;           // hipErrorNoDevice
inline constexpr int kInvalidDevice = 101;      // hipErrorInvalidDevice
inline constexpr int kNotSupported = 801;       // hipErrorNotSupported
inline constexpr int kUnknown = 999;            // hipErrorUnknown

inline constexpr size_t kUuidSize = 16;  // sizeof(hipUUID)

// HIP 6 rearranged hipDeviceProp_t and gave it a new entry point.
enum class Layout { kR0000, kR0600 };
inline constexpr size_t kR0000Size = 792;   // sizeof(hipDeviceProp_tR0000)
inline constexpr size_t kR0600Size = 1472;  // sizeof(hipDeviceProp_tR0600)

// A member of hipDeviceProp_t, with its offset in each layout.
struct Field {
  std::string_view name;
  size_t size;
  size_t r0000;
  size_t r0600;

  constexpr size_t offset(Layout layout) const {
    return layout == Layout::kR0000 ? r0000 : r0600;
  }
};

inline constexpr Field kName{"name", 256, 0, 0};
inline constexpr Field kTotalGlobalMem{"totalGlobalMem", 8, 256, 288};
inline constexpr Field kSharedMemPerBlock{"sharedMemPerBlock", 8, 264, 296};
inline constexpr Field kWarpSize{"warpSize", 4, 276, 308};
inline constexpr Field kMaxThreadsPerBlock{"maxThreadsPerBlock", 4, 280, 320};
inline constexpr Field kMaxThreadsDim{"maxThreadsDim", 12, 284, 324};
inline constexpr Field kMaxGridSize{"maxGridSize", 12, 296, 336};
inline constexpr Field kClockRate{"clockRate", 4, 308, 348};
inline constexpr Field kMemoryClockRate{"memoryClockRate", 4, 312, 608};
inline constexpr Field kMemoryBusWidth{"memoryBusWidth", 4, 316, 612};
inline constexpr Field kMajor{"major", 4, 328, 360};
inline constexpr Field kMinor{"minor", 4, 332, 364};
inline constexpr Field kMultiProcessorCount{"multiProcessorCount", 4, 336, 388};
inline constexpr Field kL2CacheSize{"l2CacheSize", 4, 340, 616};
inline constexpr Field kPciDomainId{"pciDomainID", 4, 364, 592};
inline constexpr Field kPciBusId{"pciBusID", 4, 368, 584};
inline constexpr Field kPciDeviceId{"pciDeviceID", 4, 372, 588};
inline constexpr Field kGcnArchName{"gcnArchName", 256, 396, 1160};
inline constexpr Field kIntegrated{"integrated", 4, 652, 396};
// Only in R0600.
inline constexpr size_t kUuidAt = 256;  // offsetof(hipDeviceProp_tR0600, uuid)

// A device attribute that repeats a member.
struct FieldAttribute {
  std::string_view name;
  int id;
  Field field;
};

inline constexpr FieldAttribute kAttributes[] = {
    {"hipDeviceAttributeClockRate", 5, kClockRate},
    {"hipDeviceAttributeIntegrated", 16, kIntegrated},
    {"hipDeviceAttributeL2CacheSize", 19, kL2CacheSize},
    {"hipDeviceAttributeComputeCapabilityMajor", 23, kMajor},
    {"hipDeviceAttributeMaxThreadsPerBlock", 56, kMaxThreadsPerBlock},
    {"hipDeviceAttributeMemoryBusWidth", 59, kMemoryBusWidth},
    {"hipDeviceAttributeMemoryClockRate", 60, kMemoryClockRate},
    {"hipDeviceAttributeComputeCapabilityMinor", 61, kMinor},
    {"hipDeviceAttributeMultiprocessorCount", 63, kMultiProcessorCount},
    {"hipDeviceAttributePciBusId", 67, kPciBusId},
    {"hipDeviceAttributePciDeviceId", 68, kPciDeviceId},
    {"hipDeviceAttributePciDomainID", 69, kPciDomainId},
    {"hipDeviceAttributeMaxSharedMemoryPerBlock", 74, kSharedMemPerBlock},
    {"hipDeviceAttributeWarpSize", 87, kWarpSize},
};

// Those left out give a LUID, a struct, a text or an address.
inline constexpr Range kCapturedAttributes[] = {
    {0, 20}, {23, 99}, {10000, 10000}, {10002, 10003}, {10007, 10024}};

using Gpu = HandleOf<int>;

// The runtime, not the function's name, decides which layout is written, so
// these are read by hand. The rows tell where the larger one has its UUID.
using GetProperties = Query<BytesOut<kR0600Size>, Gpu>;
inline constexpr Member kPropertiesMembers[] = {
    {kUuidAt, kUuidSize, {}, Form::kAmdUuid}};
constexpr GetProperties PropertiesRow(const char* name) {
  return GetProperties({.name = name,
                        .privacy = Privacy::kUuid,
                        .members = kPropertiesMembers,
                        .use = Row::Use::kByHand});
}

// clang-format off
inline constexpr GetProperties kPropertiesR0600 = PropertiesRow("hipGetDevicePropertiesR0600");
inline constexpr GetProperties kPropertiesR0000 = PropertiesRow("hipGetDevicePropertiesR0000");
// Fills the R0000 layout, in HIP 5 and 6 alike.
inline constexpr GetProperties kProperties = PropertiesRow("hipGetDeviceProperties");

// Any call starts the runtime, and programs begin by counting the devices.
inline constexpr Query<Flags<0>> kInit({
    .name = "hipInit", .privacy = Privacy::kNone, .use = Row::Use::kStart});
inline constexpr Query<Out<int>> kGetDeviceCount({
    .name = "hipGetDeviceCount", .privacy = Privacy::kNone, .use = Row::Use::kCount});
inline constexpr Query<Out<int>, Index<int>> kDeviceGet({
    .name = "hipDeviceGet", .privacy = Privacy::kNone, .use = Row::Use::kHandle});
inline constexpr Query<Out<int>> kRuntimeGetVersion({
    .name = "hipRuntimeGetVersion", .privacy = Privacy::kNone, .need = Need::kNever});
inline constexpr Query<Out<int>> kDriverGetVersion({
    .name = "hipDriverGetVersion", .privacy = Privacy::kNone, .need = Need::kNever});
inline constexpr Query<BytesOut<kUuidSize>, Gpu> kGetUuid({
    .name = "hipDeviceGetUuid", .privacy = Privacy::kUuid,
    .fact = fact::kUuid, .form = Form::kAmdUuid, .need = Need::kDetail});
// The backend has these facts from the properties.
inline constexpr Query<TextOut, TextSize<int>, Gpu> kGetPciBusId({
    .name = "hipDeviceGetPCIBusId", .privacy = Privacy::kNone,
    .fact = fact::kPciAddress, .need = Need::kNever});
inline constexpr Query<Out<size_t>, Gpu> kTotalMem({
    .name = "hipDeviceTotalMem", .privacy = Privacy::kNone,
    .fact = fact::kMemoryBytes, .need = Need::kNever});
inline constexpr Query<Out<int>, AttributeId, Gpu> kGetAttribute({
    .name = "hipDeviceGetAttribute", .privacy = Privacy::kNone,
    .captured_attributes = kCapturedAttributes});
inline constexpr Entry<const char*(int)> kGetErrorString{"hipGetErrorString"};
inline constexpr Entry<const char*(int)> kGetErrorName{"hipGetErrorName"};

inline constexpr Row kRows[] = {
    kInit, kGetDeviceCount, kDeviceGet, kRuntimeGetVersion, kDriverGetVersion,
    kPropertiesR0600, kPropertiesR0000, kProperties,
    kGetUuid, kGetPciBusId, kTotalMem, kGetAttribute,
    RowOf(kGetErrorString, Row::Use::kStatusText),
    RowOf(kGetErrorName, Row::Use::kStatusName),
    Query<TextOut, TextSize<int>, Gpu>({
        .name = "hipDeviceGetName", .privacy = Privacy::kNone, .fact = fact::kProduct, .need = Need::kNever}),
};
// clang-format on

inline constexpr VendorLibrary kLibrary{
    .id = source::kHip,
    .files = kFiles,
    .vendor = Vendor::kAmd,
    .role = VendorLibrary::Role::kCompute,
    .part_of_rocm = true,
    .rows = kRows,
    .statuses = kStatuses,
    .refusals = {.invalid_device = kInvalidDevice,
                 .invalid_argument = kInvalidValue,
                 .not_supported = kNotSupported,
                 .unknown = kUnknown}};

}  // namespace gputwin::abi::hip

#endif  // GPUTWIN_SRC_ABI_HIP_H_
