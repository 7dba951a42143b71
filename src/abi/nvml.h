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
inline constexpr int kNotFound = 6;          // NVML_ERROR_NOT_FOUND
inline constexpr int kInsufficientSize = 7;  // NVML_ERROR_INSUFFICIENT_SIZE
inline constexpr int kDriverNotLoaded = 9;   // NVML_ERROR_DRIVER_NOT_LOADED
inline constexpr int kVersionMismatch = 18;  // NVML_ERROR_LIB_RM_VERSION_MISMATCH
inline constexpr int kUnknown = 999;         // NVML_ERROR_UNKNOWN

inline constexpr unsigned kNoAttach = 2;     // NVML_INIT_FLAG_NO_ATTACH
inline constexpr unsigned kMigEnabled = 1;   // NVML_DEVICE_MIG_ENABLE
inline constexpr int kMaxLinks = 18;         // NVML_NVLINK_MAX_LINKS
inline constexpr int kUnsignedValue = 1;     // NVML_VALUE_TYPE_UNSIGNED_INT
inline constexpr int kDieSensor = 0;         // NVML_TEMPERATURE_GPU
inline constexpr int kNodeScope = 0;         // NVML_AFFINITY_SCOPE_NODE
inline constexpr int kCorrected = 0;         // NVML_MEMORY_ERROR_TYPE_CORRECTED
inline constexpr int kUncorrected = 1;       // NVML_MEMORY_ERROR_TYPE_UNCORRECTED
inline constexpr int kSinceStart = 0;        // NVML_VOLATILE_ECC
inline constexpr int kOemObject = 0;         // NVML_INFOROM_OEM
inline constexpr int kEccObject = 1;         // NVML_INFOROM_ECC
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

struct MemoryV2 {  // nvmlMemory_v2_t
  unsigned version;
  uint64_t total;
  uint64_t reserved;
  uint64_t free;
  uint64_t used;
};

struct Bar1Memory {  // nvmlBAR1Memory_t
  uint64_t bar1Total;
  uint64_t bar1Free;
  uint64_t bar1Used;
};

struct Utilization {  // nvmlUtilization_t
  unsigned gpu;
  unsigned memory;
};

struct InstanceSize {  // nvmlDeviceAttributes_t
  unsigned multiprocessorCount;
  unsigned sharedCopyEngineCount;
  unsigned sharedDecoderCount;
  unsigned sharedEncoderCount;
  unsigned sharedJpegCount;
  unsigned sharedOfaCount;
  unsigned gpuInstanceSliceCount;
  unsigned computeInstanceSliceCount;
  uint64_t memorySizeMB;
};

struct FieldValue {  // nvmlFieldValue_t
  unsigned fieldId;
  unsigned scopeId;
  int64_t timestamp;
  int64_t latencyUsec;
  int valueType;
  int nvmlReturn;
  uint64_t value;
};

using Device = void*;
using Gpu = HandleOf<Device>;
using Instance = HandleOf<Device, Scope::kInstance>;
using EachLink = Each<kMaxLinks>;
using EachInstance = Each<7>;
// The paths between GPUs are asked for among the first 16.
using EachPeer = Peer<Device, 16>;
using GpuNumber = Query<Gpu, Out<unsigned>>;
using GpuNumbers = Query<Gpu, AttributeId, Out<unsigned>>;
using GpuText = Query<Gpu, TextOut, TextSize<unsigned>>;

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
    {offsetof(PciInfo, pciSubSystemId), 4, fact::kPciSubsystemIds, Form::kNonZero}};

// CUDA's figure lacks what the driver reserves; this is nvidia-smi's.
inline constexpr Member kMemoryMembers[] = {
    {offsetof(Memory, total), 8, fact::kMemoryBytes},
    {offsetof(Memory, total), 8, fact::kNvmlMemoryBytes},
    {offsetof(Memory, free), 8, {}, Form::kDropped},
    {offsetof(Memory, used), 8, {}, Form::kDropped}};

inline constexpr Member kMemoryV2Members[] = {
    {offsetof(MemoryV2, total), 8, fact::kMemoryBytes, Form::kNumber, kHidden},
    {offsetof(MemoryV2, reserved), 8, fact::kReservedBytes, Form::kNonZero},
    {.offset = offsetof(MemoryV2, used), .size = 8, .fact = fact::kUsedMemoryBytes, .form = Form::kNonZero, .changes = true},
    {offsetof(MemoryV2, version), 8, {}, Form::kDropped},
    {offsetof(MemoryV2, free), 8, {}, Form::kDropped}};

inline constexpr Member kBar1Members[] = {
    {offsetof(Bar1Memory, bar1Total), 8, "nvml.bar1_bytes"},
    {offsetof(Bar1Memory, bar1Free), 16, {}, Form::kDropped}};

inline constexpr Member kUtilizationMembers[] = {
    {offsetof(Utilization, gpu), 4, "nvml.gpu_use_percent"},
    {offsetof(Utilization, memory), 4, "nvml.memory_use_percent"}};

inline constexpr Member kPowerRangeMembers[] = {{0, 4, "nvml.min_power_limit_mw"}, {4, 4, "nvml.max_power_limit_mw"}};

inline constexpr Member kLinkEndMembers[] = {
    {offsetof(PciInfo, busId), sizeof PciInfo::busId, fact::kNvlinkEnd, Form::kPciLongText},
    {offsetof(PciInfo, busIdLegacy), sizeof PciInfo::busIdLegacy, fact::kNvlinkEnd, Form::kPciText, kHidden}};

inline constexpr Member kInstanceMembers[] = {
    {offsetof(InstanceSize, memorySizeMB), 8, fact::kInstanceMemoryMib},
    {offsetof(InstanceSize, multiprocessorCount), 4, fact::kComputeUnits, Form::kNonZero}};

// Each value of an enumeration, as nvidia-smi spells it.
inline constexpr std::string_view kBrandWords[] = {
    "Unknown", "Quadro", "Tesla", "NVS", "GRID", "GeForce", "Titan", "NVIDIA Virtual Applications", "NVIDIA Virtual PC",
    "NVIDIA Virtual Compute Server", "NVIDIA RTX Virtual Workstation", "NVIDIA Cloud Gaming", "Quadro RTX", "NVIDIA RTX",
    "NVIDIA", "GeForce RTX", "Titan RTX"};
inline constexpr std::string_view kArchitectureWords[] = {
    "Unknown", "Unknown", "Kepler", "Maxwell", "Pascal", "Volta", "Turing", "Ampere", "Ada Lovelace", "Hopper", "Blackwell"};
inline constexpr std::string_view kComputeModeWords[] = {"Default", "Exclusive_Thread", "Prohibited", "Exclusive_Process"};
inline constexpr std::string_view kVirtualizationWords[] = {"None", "Pass-Through", "VGPU", "Host VGPU", "Host VSGA"};
inline constexpr std::string_view kDriverModelWords[] = {"WDDM", "TCC", "MCDM"};
inline constexpr std::string_view kStateWords[] = {
    "P0", "P1", "P2", "P3", "P4", "P5", "P6", "P7", "P8", "P9", "P10", "P11", "P12", "P13", "P14", "P15"};
inline constexpr std::string_view kLinkEndWords[] = {"GPU", "NPU", "switch"};
inline constexpr std::string_view kPathWords[] = {"X", "PIX", "PXB", "PHB", "NODE", "SYS"};  // In steps of 10.

inline constexpr Attribute kMaxClockAttributes[] = {
    {"GRAPHICS", 0, {.fact = "nvml.max_graphics_clock_mhz"}}, {"SM", 1, {.fact = "nvml.max_sm_clock_mhz"}},
    {"MEM", 2, {.fact = "nvml.max_memory_clock_mhz"}}, {"VIDEO", 3, {.fact = "nvml.max_video_clock_mhz"}}};
inline constexpr Attribute kClockAttributes[] = {
    {"GRAPHICS", 0, {.fact = "nvml.graphics_clock_mhz"}}, {"SM", 1, {.fact = "nvml.sm_clock_mhz"}},
    {"MEM", 2, {.fact = "nvml.memory_clock_mhz"}}, {"VIDEO", 3, {.fact = "nvml.video_clock_mhz"}}};
inline constexpr Attribute kApplicationClockAttributes[] = {
    {"GRAPHICS", 0, {.fact = "nvml.application_graphics_clock_mhz"}}, {"MEM", 2, {.fact = "nvml.application_memory_clock_mhz"}}};
inline constexpr Attribute kDefaultClockAttributes[] = {
    {"GRAPHICS", 0, {.fact = "nvml.default_graphics_clock_mhz"}}, {"MEM", 2, {.fact = "nvml.default_memory_clock_mhz"}}};
inline constexpr Attribute kThresholdAttributes[] = {
    {"SHUTDOWN", 0, {.fact = "nvml.shutdown_temperature_c"}}, {"SLOWDOWN", 1, {.fact = "nvml.slowdown_temperature_c"}},
    {"MEM_MAX", 2, {.fact = "nvml.max_memory_temperature_c"}}, {"GPU_MAX", 3, {.fact = "nvml.max_temperature_c"}},
    {"ACOUSTIC_CURR", 5, {.fact = "nvml.target_temperature_c"}}};
inline constexpr Attribute kBoostClockAttributes[] = {{"GRAPHICS", 0, {.fact = "nvml.max_boost_clock_mhz"}}};
inline constexpr Attribute kFieldAttributes[] = {
    {"NVLINK_SPEED_MBPS_COMMON", 90, {.fact = fact::kNvlinkSpeed, .form = Form::kNonZero}},
    {"ECC_PENDING", 2, {.fact = "nvml.ecc_pending", .form = Form::kFlag}},
    {"ECC_SBE_AGG_TOTAL", 5, {.fact = "nvml.lifetime_corrected_errors", .changes = true}},
    {"ECC_DBE_AGG_TOTAL", 6, {.fact = "nvml.lifetime_uncorrected_errors", .changes = true}},
    {"ECC_SBE_VOL_DEV", 11, {.fact = "nvml.corrected_dram_errors", .changes = true}},
    {"ECC_DBE_VOL_DEV", 12, {.fact = "nvml.uncorrected_dram_errors", .changes = true}},
    {"ECC_SBE_AGG_DEV", 22, {.fact = "nvml.lifetime_corrected_dram_errors", .changes = true}},
    {"ECC_DBE_AGG_DEV", 23, {.fact = "nvml.lifetime_uncorrected_dram_errors", .changes = true}},
    {"RETIRED_SBE", 29, {.fact = "nvml.pages_retired_for_corrected", .changes = true}},
    {"RETIRED_DBE", 30, {.fact = "nvml.pages_retired_for_uncorrected", .changes = true}},
    {"RETIRED_PENDING", 31, {.fact = "nvml.retirement_pending", .form = Form::kFlag, .changes = true}},
    {"REMAPPED_COR", 142, {.fact = "nvml.rows_remapped_for_corrected", .changes = true}},
    {"REMAPPED_UNC", 143, {.fact = "nvml.rows_remapped_for_uncorrected", .changes = true}},
    {"REMAPPED_PENDING", 144, {.fact = "nvml.remapping_pending", .form = Form::kFlag, .changes = true}},
    {"REMAPPED_FAILURE", 145, {.fact = "nvml.remapping_failed", .form = Form::kFlag, .changes = true}},
    {"PCIE_REPLAY_ROLLOVER_COUNTER", 95, {.fact = "nvml.pcie_replay_rollovers", .changes = true}},
    {"POWER_AVERAGE", 185, {.fact = "nvml.average_power_mw", .changes = true}},
    {"POWER_INSTANT", 186, {.fact = "nvml.instant_power_mw", .changes = true}},
    {"MEMORY_TEMP", 82, {.fact = "nvml.memory_temperature_c", .form = Form::kNonZero, .changes = true}}};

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
    .members = kMemoryMembers});
inline constexpr Query<Gpu, VersionedOut<MemoryV2, 2>> kGetMemoryV2({
    .name = "nvmlDeviceGetMemoryInfo_v2", .privacy = Privacy::kNone, .members = kMemoryV2Members});
inline constexpr Query<Gpu, Flags<1>, FieldOut<FieldValue>> kGetFields({
    .name = "nvmlDeviceGetFieldValues", .privacy = Privacy::kNone, .attributes = kFieldAttributes});
inline constexpr Query<Gpu, EachInstance, Out<Device>> kGetInstance({
    .name = "nvmlDeviceGetMigDeviceHandleByIndex", .privacy = Privacy::kNone, .use = Row::Use::kInstance});
inline constexpr Entry<const char*(int)> kErrorString{"nvmlErrorString"};

// A row that no other code names stands only here.
inline constexpr Row kRows[] = {
    kInitWithFlags, kInit, kGetCount, kGetHandle, kGetDriverVersion, kGetCudaVersion,
    kGetCapability, kGetMigMode, kGetName, kGetUuid, kGetPciInfo, kGetMemory, kGetMemoryV2, kGetFields, kGetInstance,
    RowOf(kErrorString, Row::Use::kStatusText),
    Query<>({.name = "nvmlShutdown", .privacy = Privacy::kNone, .use = Row::Use::kStop}),
    Query<Gpu, TextOut, TextSize<unsigned>>({.name = "nvmlDeviceGetSerial", .privacy = Privacy::kSerial, .fact = "nvml.serial"}),

    // The board and its settings.
    GpuNumber({.name = "nvmlDeviceGetModuleId", .privacy = Privacy::kNone, .fact = "nvml.module"}),
    Query<Gpu, Out<unsigned>, PendingOut>({.name = "nvmlDeviceGetDriverModel", .privacy = Privacy::kNone, .fact = "nvml.driver_model", .words = kDriverModelWords}),
    GpuNumber({.name = "nvmlDeviceGetBrand", .privacy = Privacy::kNone, .fact = "nvml.brand", .words = kBrandWords}),
    GpuNumber({.name = "nvmlDeviceGetArchitecture", .privacy = Privacy::kNone, .fact = "nvml.architecture", .words = kArchitectureWords}),
    GpuText({.name = "nvmlDeviceGetVbiosVersion", .privacy = Privacy::kNone, .fact = "nvml.vbios_version"}),
    GpuText({.name = "nvmlDeviceGetBoardPartNumber", .privacy = Privacy::kNone, .fact = "nvml.part_number"}),
    GpuText({.name = "nvmlDeviceGetInforomImageVersion", .privacy = Privacy::kNone, .fact = "nvml.inforom_image"}),
    Query<Gpu, Select<kOemObject>, TextOut, TextSize<unsigned>>({.name = "nvmlDeviceGetInforomVersion", .privacy = Privacy::kNone, .fact = "nvml.inforom_oem"}),
    Query<Gpu, Select<kEccObject>, TextOut, TextSize<unsigned>>({.name = "nvmlDeviceGetInforomVersion", .privacy = Privacy::kNone, .fact = "nvml.inforom_ecc"}),
    GpuNumber({.name = "nvmlDeviceGetMinorNumber", .privacy = Privacy::kNone, .fact = "nvml.minor"}),
    GpuNumber({.name = "nvmlDeviceGetMultiGpuBoard", .privacy = Privacy::kNone, .fact = "nvml.multi_gpu_board", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetPersistenceMode", .privacy = Privacy::kNone, .fact = "nvml.persistence", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetDisplayActive", .privacy = Privacy::kNone, .fact = "nvml.display_active", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetAccountingMode", .privacy = Privacy::kNone, .fact = "nvml.accounting", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetAccountingBufferSize", .privacy = Privacy::kNone, .fact = "nvml.accounting_buffer_size"}),
    GpuNumber({.name = "nvmlDeviceGetComputeMode", .privacy = Privacy::kNone, .fact = "nvml.compute_mode", .words = kComputeModeWords}),
    GpuNumber({.name = "nvmlDeviceGetVirtualizationMode", .privacy = Privacy::kNone, .fact = "nvml.virtualization", .words = kVirtualizationWords}),
    Query<Gpu, Out<unsigned>, PendingOut>({.name = "nvmlDeviceGetEccMode", .privacy = Privacy::kNone, .fact = "nvml.ecc", .form = Form::kFlag}),
    Query<Gpu, Out<Bar1Memory>>({.name = "nvmlDeviceGetBAR1MemoryInfo", .privacy = Privacy::kNone, .members = kBar1Members}),

    // Clocks, power and heat.
    GpuNumbers({.name = "nvmlDeviceGetMaxCustomerBoostClock", .privacy = Privacy::kNone, .attributes = kBoostClockAttributes}),
    GpuNumbers({.name = "nvmlDeviceGetMaxClockInfo", .privacy = Privacy::kNone, .attributes = kMaxClockAttributes}),
    GpuNumbers({.name = "nvmlDeviceGetApplicationsClock", .privacy = Privacy::kNone, .attributes = kApplicationClockAttributes}),
    GpuNumbers({.name = "nvmlDeviceGetDefaultApplicationsClock", .privacy = Privacy::kNone, .attributes = kDefaultClockAttributes}),
    GpuNumber({.name = "nvmlDeviceGetPowerManagementLimit", .privacy = Privacy::kNone, .fact = "nvml.power_limit_mw"}),
    GpuNumber({.name = "nvmlDeviceGetEnforcedPowerLimit", .privacy = Privacy::kNone, .fact = "nvml.enforced_power_limit_mw"}),
    GpuNumber({.name = "nvmlDeviceGetPowerManagementDefaultLimit", .privacy = Privacy::kNone, .fact = "nvml.default_power_limit_mw"}),
    Query<Gpu, Out<unsigned>, SecondOut>({.name = "nvmlDeviceGetPowerManagementLimitConstraints", .privacy = Privacy::kNone, .members = kPowerRangeMembers}),
    GpuNumbers({.name = "nvmlDeviceGetTemperatureThreshold", .privacy = Privacy::kNone, .attributes = kThresholdAttributes}),

    // Links.
    GpuNumber({.name = "nvmlDeviceGetMaxPcieLinkGeneration", .privacy = Privacy::kNone, .fact = "nvml.max_pcie_generation"}),
    GpuNumber({.name = "nvmlDeviceGetGpuMaxPcieLinkGeneration", .privacy = Privacy::kNone, .fact = "nvml.gpu_max_pcie_generation"}),
    GpuNumber({.name = "nvmlDeviceGetMaxPcieLinkWidth", .privacy = Privacy::kNone, .fact = "nvml.max_pcie_width"}),
    Query<Gpu, WordCount, BitsOut>({.name = "nvmlDeviceGetCpuAffinity", .privacy = Privacy::kNone, .fact = fact::kCpuAffinity, .form = Form::kBitList}),
    Query<Gpu, WordCount, BitsOut, Flags<kNodeScope>>({.name = "nvmlDeviceGetMemoryAffinity", .privacy = Privacy::kNone, .fact = fact::kNumaAffinity, .form = Form::kBitList}),
    Query<Gpu, EachPeer, Out<unsigned>>({.name = "nvmlDeviceGetTopologyCommonAncestor", .privacy = Privacy::kNone, .fact = fact::kPciPath, .divisor = 10, .words = kPathWords}),
    Query<Gpu, EachLink, Out<unsigned>>({.name = "nvmlDeviceGetNvLinkState", .privacy = Privacy::kNone, .fact = fact::kNvlinkActive, .form = Form::kFlag}),
    Query<Gpu, EachLink, Out<unsigned>>({.name = "nvmlDeviceGetNvLinkRemoteDeviceType", .privacy = Privacy::kNone, .fact = fact::kNvlinkEndType, .words = kLinkEndWords}),
    Query<Gpu, EachLink, Out<PciInfo>>({.name = "nvmlDeviceGetNvLinkRemotePciInfo_v2", .privacy = Privacy::kNone, .members = kLinkEndMembers}),

    // MIG instances.
    Query<Instance, TextOut, TextSize<unsigned>>({.name = "nvmlDeviceGetName", .privacy = Privacy::kNone, .fact = fact::kProduct}),
    Query<Instance, TextOut, TextSize<unsigned>>({.name = "nvmlDeviceGetUUID", .privacy = Privacy::kUuid, .fact = fact::kUuid}),
    Query<Instance, Out<unsigned>>({.name = "nvmlDeviceGetGpuInstanceId", .privacy = Privacy::kNone, .fact = fact::kInstanceId}),
    Query<Instance, Out<InstanceSize>>({.name = "nvmlDeviceGetAttributes_v2", .privacy = Privacy::kNone, .members = kInstanceMembers}),

    // Readings.
    Query<Gpu, Select<kDieSensor>, Out<unsigned>>({.name = "nvmlDeviceGetTemperature", .privacy = Privacy::kNone, .fact = fact::kTemperature, .changes = true}),
    GpuNumber({.name = "nvmlDeviceGetPowerUsage", .privacy = Privacy::kNone, .fact = "nvml.power_mw", .changes = true}),
    GpuNumber({.name = "nvmlDeviceGetFanSpeed", .privacy = Privacy::kNone, .fact = "nvml.fan_percent", .changes = true}),
    GpuNumber({.name = "nvmlDeviceGetPerformanceState", .privacy = Privacy::kNone, .fact = "nvml.performance_state", .words = kStateWords, .changes = true}),
    GpuNumbers({.name = "nvmlDeviceGetClockInfo", .privacy = Privacy::kNone, .attributes = kClockAttributes, .changes = true}),
    Query<Gpu, Out<Utilization>>({.name = "nvmlDeviceGetUtilizationRates", .privacy = Privacy::kNone, .members = kUtilizationMembers, .changes = true}),
    GpuNumber({.name = "nvmlDeviceGetCurrPcieLinkGeneration", .privacy = Privacy::kNone, .fact = "nvml.pcie_generation", .changes = true}),
    GpuNumber({.name = "nvmlDeviceGetCurrPcieLinkWidth", .privacy = Privacy::kNone, .fact = "nvml.pcie_width", .changes = true}),
    GpuNumber({.name = "nvmlDeviceGetPcieReplayCounter", .privacy = Privacy::kNone, .fact = "nvml.pcie_replays", .changes = true}),
    Query<Gpu, Select<kCorrected>, Flags<kSinceStart>, Out<uint64_t>>({.name = "nvmlDeviceGetTotalEccErrors", .privacy = Privacy::kNone, .fact = "nvml.corrected_errors", .changes = true}),
    Query<Gpu, Select<kUncorrected>, Flags<kSinceStart>, Out<uint64_t>>({.name = "nvmlDeviceGetTotalEccErrors", .privacy = Privacy::kNone, .fact = "nvml.uncorrected_errors", .changes = true}),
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
