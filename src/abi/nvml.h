// NVIDIA's management library: nvml.h.

#ifndef GPUTWIN_SRC_ABI_NVML_H_
#define GPUTWIN_SRC_ABI_NVML_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "src/abi/library.h"
#include "src/abi/parts.h"
#include "src/abi/statuses/nvml.h"

namespace gputwin::abi::nvml {

inline constexpr std::string_view kFiles[] = {"libnvidia-ml.so.1",
                                              "libnvidia-ml.so", "nvml.dll"};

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
using Gpu = HandleOf<Device>;

// clang-format off
inline constexpr Member kCapabilityMembers[] = {
    {0, sizeof(int), fact::kCapabilityMajor, Form::kSigned},
    {sizeof(int), sizeof(int), fact::kCapabilityMinor, Form::kSigned}};

inline constexpr Member kPciMembers[] = {
    {offsetof(PciInfo, busId), sizeof PciInfo::busId, fact::kPciAddress, Form::kPciLongText},
    {offsetof(PciInfo, busIdLegacy), sizeof PciInfo::busIdLegacy, fact::kPciAddress, Form::kPciText, kHidden},
    {offsetof(PciInfo, domain), 4, fact::kPciDomain, Form::kNumber, kHidden},
    {offsetof(PciInfo, bus), 4, fact::kPciBus, Form::kNumber, kHidden},
    {offsetof(PciInfo, device), 4, fact::kPciSlot, Form::kNumber, kHidden},
    {offsetof(PciInfo, pciDeviceId), 2, fact::kPciVendorId, Form::kNumber, kHidden},
    {offsetof(PciInfo, pciDeviceId) + 2, 2, fact::kPciDeviceId, Form::kNonZero},
    {offsetof(PciInfo, pciSubSystemId), 4, fact::kPciSubsystemIds, Form::kNumber, kHidden}};

// CUDA's figure lacks what the driver reserves; this is nvidia-smi's.
inline constexpr Member kMemoryMembers[] = {
    {offsetof(Memory, total), 8, fact::kMemoryBytes},
    {offsetof(Memory, total), 8, fact::kNvmlMemoryBytes},
    {offsetof(Memory, free), 8, {}, Form::kDropped},
    {offsetof(Memory, used), 8, {}, Form::kDropped}};

// The rows that other code names. Attaching to each GPU takes time, and listing
// needs none attached.
inline constexpr Query<Flags<kNoAttach>> kInitWithFlags({
    .name = "nvmlInitWithFlags", .privacy = Privacy::kNone, .has_fallback = true, .use = Row::Use::kStart});
inline constexpr Query<> kInit({
    .name = "nvmlInit_v2", .privacy = Privacy::kNone, .use = Row::Use::kStart});
inline constexpr Query<Out<unsigned>> kGetCount({
    .name = "nvmlDeviceGetCount_v2", .privacy = Privacy::kNone, .use = Row::Use::kCount});
inline constexpr Query<Index<unsigned>, Out<Device>> kGetHandle({
    .name = "nvmlDeviceGetHandleByIndex_v2", .privacy = Privacy::kNone, .use = Row::Use::kHandle});
inline constexpr Query<TextOut, TextSize<unsigned>> kGetDriverVersion({
    .name = "nvmlSystemGetDriverVersion", .privacy = Privacy::kNone,
    .fact = fact::kVersion, .need = Need::kDetail});
inline constexpr Query<Out<int>> kGetCudaVersion({
    .name = "nvmlSystemGetCudaDriverVersion", .privacy = Privacy::kNone,
    .fact = fact::kCudaVersion, .need = Need::kNever, .works_before_start = true});
inline constexpr Query<Gpu, Out<int>, MinorOut> kGetCapability({
    .name = "nvmlDeviceGetCudaComputeCapability", .privacy = Privacy::kNone,
    .members = kCapabilityMembers, .need = Need::kTarget});
inline constexpr Query<Gpu, Out<unsigned>, PendingOut> kGetMigMode({
    .name = "nvmlDeviceGetMigMode", .privacy = Privacy::kNone,
    .fact = fact::kMig, .form = Form::kMode, .need = Need::kIdentity});
inline constexpr Query<Gpu, TextOut, TextSize<unsigned>> kGetName({
    .name = "nvmlDeviceGetName", .privacy = Privacy::kNone,
    .fact = fact::kProduct, .need = Need::kIdentity});
inline constexpr Query<Gpu, TextOut, TextSize<unsigned>> kGetUuid({
    .name = "nvmlDeviceGetUUID", .privacy = Privacy::kUuid,
    .fact = fact::kUuid, .need = Need::kIdentity});
inline constexpr Query<Gpu, Out<PciInfo>> kGetPciInfo({
    .name = "nvmlDeviceGetPciInfo_v3", .privacy = Privacy::kNone,
    .members = kPciMembers, .need = Need::kIdentity});
inline constexpr Query<Gpu, Out<Memory>> kGetMemory({
    .name = "nvmlDeviceGetMemoryInfo", .privacy = Privacy::kNone,
    .members = kMemoryMembers, .need = Need::kDetail});
inline constexpr Entry<const char*(int)> kErrorString{"nvmlErrorString"};

// A row that no other code names stands only here.
inline constexpr Row kRows[] = {
    kInitWithFlags, kInit, kGetCount, kGetHandle, kGetDriverVersion, kGetCudaVersion,
    kGetCapability, kGetMigMode, kGetName, kGetUuid, kGetPciInfo, kGetMemory,
    RowOf(kErrorString, Row::Use::kStatusText),
    Query<>({.name = "nvmlShutdown", .privacy = Privacy::kNone, .use = Row::Use::kStop}),
    Query<Gpu, TextOut, TextSize<unsigned>>({.name = "nvmlDeviceGetSerial", .privacy = Privacy::kSerial, .fact = "nvml.serial"}),
};
// clang-format on

inline constexpr VendorLibrary kLibrary{
    .id = source::kNvml,
    .files = kFiles,
    .vendor = Vendor::kNvidia,
    .role = VendorLibrary::Role::kManagement,
    .rows = kRows,
    .statuses = kStatuses,
    .refusals = {.invalid_device = kInvalidArgument,
                 .invalid_argument = kInvalidArgument,
                 .not_supported = kNotSupported,
                 .not_started = kUninitialized,
                 .text_too_long = kInsufficientSize,
                 .unknown = kUnknown}};

}  // namespace gputwin::abi::nvml

#endif  // GPUTWIN_SRC_ABI_NVML_H_
