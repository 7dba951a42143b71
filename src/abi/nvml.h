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
inline constexpr int kGpuIsLost = 15;        // NVML_ERROR_GPU_IS_LOST
inline constexpr int kVersionMismatch = 18;  // NVML_ERROR_LIB_RM_VERSION_MISMATCH
inline constexpr int kWrongStructVersion = 25;  // NVML_ERROR_ARGUMENT_VERSION_MISMATCH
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
inline constexpr int kPowerObject = 2;       // NVML_INFOROM_POWER
inline constexpr int kLifetime = 1;          // NVML_AGGREGATE_ECC
inline constexpr int kLongValue = 3;         // NVML_VALUE_TYPE_UNSIGNED_LONG_LONG
inline constexpr int kSignedValue = 5;       // NVML_VALUE_TYPE_SIGNED_INT
inline constexpr int kModuleScope = 1;       // NVML_POWER_SCOPE_MODULE
inline constexpr int kMemoryScope = 2;       // NVML_POWER_SCOPE_MEMORY
inline constexpr int kPowerPolicy = 0;       // NVML_PERF_POLICY_POWER
inline constexpr int kThermalPolicy = 1;     // NVML_PERF_POLICY_THERMAL
inline constexpr int kGspVersionSize = 64;   // NVML_GSP_FIRMWARE_VERSION_BUF_SIZE
inline constexpr int kPeerRead = 0;          // NVML_P2P_CAPS_INDEX_READ
inline constexpr int kPeerWrite = 1;         // NVML_P2P_CAPS_INDEX_WRITE
inline constexpr int kPeerNvlink = 2;        // NVML_P2P_CAPS_INDEX_NVLINK
inline constexpr int kPeerAtomics = 3;       // NVML_P2P_CAPS_INDEX_ATOMICS
inline constexpr int kPeerPci = 4;           // NVML_P2P_CAPS_INDEX_PCI
inline constexpr int kPeerAccessWorks = 0;   // NVML_P2P_STATUS_OK
inline constexpr int kNoPeerAccess = 5;      // NVML_P2P_STATUS_NOT_SUPPORTED
inline constexpr int kLinkPeerAccess = 0;    // NVML_NVLINK_CAP_P2P_SUPPORTED
inline constexpr int kLinkHostAccess = 1;    // NVML_NVLINK_CAP_SYSMEM_ACCESS
inline constexpr int kLinkPeerAtomics = 2;   // NVML_NVLINK_CAP_P2P_ATOMICS
inline constexpr int kLinkHostAtomics = 3;   // NVML_NVLINK_CAP_SYSMEM_ATOMICS
inline constexpr int kLinkSli = 4;           // NVML_NVLINK_CAP_SLI_BRIDGE
inline constexpr int kLinkValid = 5;         // NVML_NVLINK_CAP_VALID
inline constexpr int kLinkReplays = 0;       // NVML_NVLINK_ERROR_DL_REPLAY
inline constexpr int kLinkRecoveries = 1;    // NVML_NVLINK_ERROR_DL_RECOVERY
inline constexpr int kLinkFlitErrors = 2;    // NVML_NVLINK_ERROR_DL_CRC_FLIT
inline constexpr int kLinkDataErrors = 3;    // NVML_NVLINK_ERROR_DL_CRC_DATA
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

struct PciInfoExt {  // nvmlPciInfoExt_v1_t
  unsigned version;
  unsigned domain;
  unsigned bus;
  unsigned device;
  unsigned pciDeviceId;
  unsigned pciSubSystemId;
  unsigned baseClass;
  unsigned subClass;
  char busId[32];
};

struct Pdi {  // nvmlPdi_v1_t
  unsigned version;
  uint64_t value;
};

struct PlatformInfo {  // nvmlPlatformInfo_v2_t
  unsigned version;
  uint8_t ibGuid[16];
  char chassisSerialNumber[16];
  uint8_t slotNumber;
  uint8_t trayIndex;
  uint8_t hostId;
  uint8_t peerType;
  uint8_t moduleId;
};

struct AddressingMode {  // nvmlDeviceAddressingMode_v1_t
  unsigned version;
  unsigned value;
};

struct Capabilities {  // nvmlDeviceCapabilities_v1_t
  unsigned version;
  unsigned capMask;
};

struct ConfidentialState {  // nvmlConfComputeSystemState_t
  unsigned environment;
  unsigned ccFeature;
  unsigned devToolsMode;
};

struct C2cMode {  // nvmlC2cModeInfo_v1_t
  unsigned isC2cEnabled;
};

struct FabricInfo {  // nvmlGpuFabricInfo_t
  uint8_t clusterUuid[16];
  int status;
  unsigned cliqueId;
  uint8_t state;
};

struct FabricInfoV3 {  // nvmlGpuFabricInfo_v3_t
  unsigned version;
  uint8_t clusterUuid[16];
  int status;
  unsigned cliqueId;
  uint8_t state;
  unsigned healthMask;
  uint8_t healthSummary;
};

struct SramErrors {  // nvmlEccSramErrorStatus_v1_t
  unsigned version;
  uint64_t aggregateUncParity;
  uint64_t aggregateUncSecDed;
  uint64_t aggregateCor;
  uint64_t volatileUncParity;
  uint64_t volatileUncSecDed;
  uint64_t volatileCor;
  uint64_t aggregateUncBucketL2;
  uint64_t aggregateUncBucketSm;
  uint64_t aggregateUncBucketPcie;
  uint64_t aggregateUncBucketMcu;
  uint64_t aggregateUncBucketOther;
  unsigned bThresholdExceeded;
};

struct RepairStatus {  // nvmlRepairStatus_v1_t
  unsigned version;
  unsigned bChannelRepairPending;
  unsigned bTpcRepairPending;
};

struct UnrepairableMemory {  // nvmlUnrepairableMemoryStatus_v1_t
  unsigned bUnrepairableMemory;
};

struct SpareRows {  // nvmlRowRemapperHistogramValues_t
  unsigned max;
  unsigned high;
  unsigned partial;
  unsigned low;
  unsigned none;
};

struct MarginTemperature {  // nvmlMarginTemperature_v1_t
  unsigned version;
  int marginTemperature;
};

struct ViolationTime {  // nvmlViolationTime_t
  uint64_t referenceTime;
  uint64_t violationTime;
};

struct CaptureStats {  // nvmlFBCStats_t
  unsigned sessionsCount;
  unsigned averageFPS;
  unsigned averageLatency;
};

using Device = void*;
using Gpu = HandleOf<Device>;
using Instance = HandleOf<Device, Scope::kInstance>;
using EachLink = Each<kMaxLinks>;
using EachFan = Each<4>;
using EachInstance = Each<7>;
// The paths between GPUs are asked for among the first 16.
using EachPeer = Peer<Device, 16>;
using GpuNumber = Query<Gpu, Out<unsigned>>;
using GpuNumbers = Query<Gpu, AttributeId, Out<unsigned>>;
using GpuText = Query<Gpu, TextOut, TextSize<unsigned>>;
using GpuPair = Query<Gpu, Out<unsigned>, SecondOut>;
template <int kKind>
using PeerStatus = Query<Gpu, EachPeer, Variant<kKind>, Out<unsigned>>;
template <int kKind>
using LinkCapability = Query<Gpu, EachLink, Variant<kKind>, Out<unsigned>>;
template <int kKind>
using LinkErrors = Query<Gpu, EachLink, Variant<kKind>, Out<uint64_t>>;
template <int kKind, int kPeriod>
using MemoryErrors =
    Query<Gpu, Variant<kKind>, Variant<kPeriod>, AttributeId, Out<uint64_t>>;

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
    {.offset = offsetof(Bar1Memory, bar1Used), .size = 8, .fact = "nvml.used_bar1_bytes", .form = Form::kNonZero, .changes = true},
    {offsetof(Bar1Memory, bar1Free), 8, {}, Form::kDropped}};

inline constexpr Member kUtilizationMembers[] = {
    {offsetof(Utilization, gpu), 4, "nvml.gpu_use_percent"},
    {offsetof(Utilization, memory), 4, "nvml.memory_use_percent"}};

inline constexpr Member kPowerRangeMembers[] = {{0, 4, "nvml.min_power_limit_mw"}, {4, 4, "nvml.max_power_limit_mw"}};

inline constexpr Member kLinkEndMembers[] = {
    {offsetof(PciInfo, busId), sizeof PciInfo::busId, fact::kNvlinkEnd, Form::kPciLongText},
    {offsetof(PciInfo, busIdLegacy), sizeof PciInfo::busIdLegacy, fact::kNvlinkEnd, Form::kPciText, kHidden}};

inline constexpr Member kInstanceMembers[] = {
    {offsetof(InstanceSize, memorySizeMB), 8, fact::kInstanceMemoryMib},
    {offsetof(InstanceSize, multiprocessorCount), 4, fact::kComputeUnits, Form::kNonZero},
    {offsetof(InstanceSize, sharedCopyEngineCount), 4, "copy_engines", Form::kNonZero},
    {offsetof(InstanceSize, sharedDecoderCount), 4, "decoders", Form::kNonZero},
    {offsetof(InstanceSize, sharedEncoderCount), 4, "encoders", Form::kNonZero},
    {offsetof(InstanceSize, sharedJpegCount), 4, "jpeg_decoders", Form::kNonZero},
    {offsetof(InstanceSize, sharedOfaCount), 4, "flow_accelerators", Form::kNonZero},
    {offsetof(InstanceSize, gpuInstanceSliceCount), 4, "slices", Form::kNonZero},
    {offsetof(InstanceSize, computeInstanceSliceCount), 4, "compute_slices", Form::kNonZero}};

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
inline constexpr std::string_view kAddressingWords[] = {"None", "HMM", "ATS"};
inline constexpr std::string_view kOperationModeWords[] = {"All On", "Compute", "Low Double Precision"};
inline constexpr std::string_view kHostVgpuWords[] = {"Non SR-IOV", "SR-IOV"};
inline constexpr std::string_view kPowerSourceWords[] = {"AC", "Battery", "Undersized"};
inline constexpr std::string_view kBusWords[] = {"Unknown", "PCI", "PCIe", "FPCI", "AGP"};
inline constexpr std::string_view kFabricStateWords[] = {"Not Supported", "Not Started", "In Progress", "Completed"};
inline constexpr std::string_view kRecoveryWords[] = {"None", "Reset", "Reboot", "Drain P2P", "Drain and Reset"};

// A struct is answered if the fact of its first member is known.
inline constexpr Member kPciClassMembers[] = {
    {offsetof(PciInfoExt, baseClass), 4, "nvml.pci_base_class"},
    {offsetof(PciInfoExt, subClass), 4, "nvml.pci_sub_class"},
    {offsetof(PciInfoExt, busId), 32, fact::kPciAddress, Form::kPciLongText, kHidden},
    {offsetof(PciInfoExt, domain), 4, fact::kPciDomain, Form::kNumber, kHidden},
    {offsetof(PciInfoExt, bus), 4, fact::kPciBus, Form::kNumber, kHidden},
    {offsetof(PciInfoExt, device), 4, fact::kPciSlot, Form::kNumber, kHidden},
    {offsetof(PciInfoExt, pciDeviceId), 2, fact::kPciVendorId, Form::kNumber, kHidden},
    {offsetof(PciInfoExt, pciDeviceId) + 2, 2, fact::kPciDeviceId, Form::kNumber, kHidden},
    {offsetof(PciInfoExt, pciSubSystemId), 4, fact::kPciSubsystemIds, Form::kNumber, kHidden},
    {offsetof(PciInfoExt, version), 4, {}, Form::kDropped}};
inline constexpr Member kPdiMembers[] = {
    {offsetof(Pdi, value), 8, "nvml.pdi", Form::kNonZero},
    {offsetof(Pdi, version), 4, {}, Form::kDropped}};
inline constexpr Member kPlatformMembers[] = {
    {offsetof(PlatformInfo, hostId), 1, "nvml.chassis_host"},
    {offsetof(PlatformInfo, slotNumber), 1, "nvml.chassis_slot"},
    {offsetof(PlatformInfo, trayIndex), 1, "nvml.chassis_tray"},
    {offsetof(PlatformInfo, peerType), 1, "nvml.chassis_peer_type"},
    {offsetof(PlatformInfo, chassisSerialNumber), 16, "nvml.chassis_serial", Form::kText},
    {offsetof(PlatformInfo, ibGuid), 8, "nvml.fabric_guid"},
    {offsetof(PlatformInfo, moduleId), 1, "nvml.module", Form::kNumber, kHidden},
    {offsetof(PlatformInfo, version), 4, {}, Form::kDropped}};
inline constexpr Member kAddressingMembers[] = {
    {.offset = offsetof(AddressingMode, value), .size = 4, .fact = "nvml.addressing_mode", .form = Form::kWord, .words = kAddressingWords},
    {offsetof(AddressingMode, version), 4, {}, Form::kDropped}};
inline constexpr Member kFeatureMembers[] = {
    {offsetof(Capabilities, capMask), 4, "nvml.capability_bits"},
    {offsetof(Capabilities, version), 4, {}, Form::kDropped}};
inline constexpr Member kGspMembers[] = {{0, 4, "nvml.gsp", Form::kFlag}, {4, 4, "nvml.default_gsp", Form::kFlag}};
inline constexpr Member kAutoBoostMembers[] = {{0, 4, "nvml.auto_boost", Form::kFlag}, {4, 4, "nvml.default_auto_boost", Form::kFlag}};
inline constexpr Member kFanRangeMembers[] = {{0, 4, "nvml.min_fan_percent"}, {4, 4, "nvml.max_fan_percent"}};
inline constexpr Member kProtectedMemoryMembers[] = {
    {offsetof(Memory, total), 8, "nvml.protected_bytes"},
    {.offset = offsetof(Memory, used), .size = 8, .fact = "nvml.used_protected_bytes", .form = Form::kNonZero, .changes = true},
    {.offset = offsetof(Memory, free), .size = 8, .fact = "nvml.free_protected_bytes", .form = Form::kNonZero, .changes = true}};
inline constexpr Member kConfidentialMembers[] = {
    {offsetof(ConfidentialState, ccFeature), 4, "nvml.confidential_computing", Form::kFlag}};
inline constexpr Member kC2cMembers[] = {{offsetof(C2cMode, isC2cEnabled), 4, "nvml.c2c", Form::kFlag}};
inline constexpr Member kFabricMembers[] = {
    {.offset = offsetof(FabricInfo, state), .size = 1, .fact = "nvml.fabric_state", .form = Form::kWord, .words = kFabricStateWords},
    {offsetof(FabricInfo, status), 4, "nvml.fabric_status"},
    {offsetof(FabricInfo, cliqueId), 4, "nvml.fabric_clique"},
    {offsetof(FabricInfo, clusterUuid), 16, "nvml.fabric_cluster_uuid", Form::kUuid}};
inline constexpr Member kFabricV3Members[] = {
    {.offset = offsetof(FabricInfoV3, state), .size = 1, .fact = "nvml.fabric_state", .form = Form::kWord, .words = kFabricStateWords},
    {offsetof(FabricInfoV3, status), 4, "nvml.fabric_status"},
    {offsetof(FabricInfoV3, cliqueId), 4, "nvml.fabric_clique"},
    {offsetof(FabricInfoV3, clusterUuid), 16, "nvml.fabric_cluster_uuid", Form::kUuid},
    {offsetof(FabricInfoV3, healthMask), 4, "nvml.fabric_health_bits"},
    {offsetof(FabricInfoV3, healthSummary), 1, "nvml.fabric_health"},
    {offsetof(FabricInfoV3, version), 4, {}, Form::kDropped}};
inline constexpr Member kSramMembers[] = {
    {offsetof(SramErrors, aggregateUncParity), 8, "nvml.lifetime_sram_parity_errors"},
    {offsetof(SramErrors, aggregateUncSecDed), 8, "nvml.lifetime_sram_secded_errors"},
    {offsetof(SramErrors, aggregateCor), 8, "nvml.lifetime_corrected_sram_errors"},
    {offsetof(SramErrors, volatileUncParity), 8, "nvml.sram_parity_errors"},
    {offsetof(SramErrors, volatileUncSecDed), 8, "nvml.sram_secded_errors"},
    {offsetof(SramErrors, volatileCor), 8, "nvml.corrected_sram_errors"},
    {offsetof(SramErrors, aggregateUncBucketL2), 8, "nvml.sram_errors_in_l2"},
    {offsetof(SramErrors, aggregateUncBucketSm), 8, "nvml.sram_errors_in_sm"},
    {offsetof(SramErrors, aggregateUncBucketPcie), 8, "nvml.sram_errors_in_pcie"},
    {offsetof(SramErrors, aggregateUncBucketMcu), 8, "nvml.sram_errors_in_mcu"},
    {offsetof(SramErrors, aggregateUncBucketOther), 8, "nvml.sram_errors_in_other"},
    {offsetof(SramErrors, bThresholdExceeded), 4, "nvml.sram_threshold_exceeded", Form::kFlag},
    {offsetof(SramErrors, version), 4, {}, Form::kDropped}};
inline constexpr Member kRepairMembers[] = {
    {offsetof(RepairStatus, bChannelRepairPending), 4, "nvml.channel_repair_pending", Form::kFlag},
    {offsetof(RepairStatus, bTpcRepairPending), 4, "nvml.tpc_repair_pending", Form::kFlag},
    {offsetof(RepairStatus, version), 4, {}, Form::kDropped}};
inline constexpr Member kUnrepairableMembers[] = {
    {offsetof(UnrepairableMemory, bUnrepairableMemory), 4, "nvml.unrepairable_memory", Form::kFlag}};
inline constexpr Member kRemappingMembers[] = {
    {0, 4, "nvml.rows_remapped_for_corrected"},
    {4, 4, "nvml.rows_remapped_for_uncorrected"},
    {8, 4, "nvml.remapping_pending", Form::kFlag},
    {12, 4, "nvml.remapping_failed", Form::kFlag}};
inline constexpr Member kSpareRowMembers[] = {
    {offsetof(SpareRows, max), 4, "nvml.banks_with_spare_rows_max"},
    {offsetof(SpareRows, high), 4, "nvml.banks_with_spare_rows_high"},
    {offsetof(SpareRows, partial), 4, "nvml.banks_with_spare_rows_partial"},
    {offsetof(SpareRows, low), 4, "nvml.banks_with_spare_rows_low"},
    {offsetof(SpareRows, none), 4, "nvml.banks_with_spare_rows_none"}};
inline constexpr Member kMarginMembers[] = {
    {offsetof(MarginTemperature, marginTemperature), 4, "nvml.temperature_margin_c", Form::kDecimal},
    {offsetof(MarginTemperature, version), 4, {}, Form::kDropped}};
inline constexpr Member kPowerViolationMembers[] = {
    {.offset = offsetof(ViolationTime, violationTime), .size = 8, .fact = "nvml.power_cap_us", .divisor = 1000},
    {offsetof(ViolationTime, referenceTime), 8, {}, Form::kDropped}};
inline constexpr Member kThermalViolationMembers[] = {
    {.offset = offsetof(ViolationTime, violationTime), .size = 8, .fact = "nvml.thermal_violation_us", .divisor = 1000},
    {offsetof(ViolationTime, referenceTime), 8, {}, Form::kDropped}};
inline constexpr Member kEncoderUseMembers[] = {{0, 4, "nvml.encoder_use_percent"}, {4, 4, "nvml.encoder_sampling_us", Form::kNonZero}};
inline constexpr Member kDecoderUseMembers[] = {{0, 4, "nvml.decoder_use_percent"}, {4, 4, "nvml.decoder_sampling_us", Form::kNonZero}};
inline constexpr Member kJpegUseMembers[] = {{0, 4, "nvml.jpeg_use_percent"}, {4, 4, "nvml.jpeg_sampling_us", Form::kNonZero}};
inline constexpr Member kOfaUseMembers[] = {{0, 4, "nvml.ofa_use_percent"}, {4, 4, "nvml.ofa_sampling_us", Form::kNonZero}};
inline constexpr Member kEncoderMembers[] = {
    {0, 4, "nvml.encoder_sessions"},
    {4, 4, "nvml.encoder_fps"},
    {8, 4, "nvml.encoder_latency_us"}};
inline constexpr Member kCaptureMembers[] = {
    {offsetof(CaptureStats, sessionsCount), 4, "nvml.capture_sessions"},
    {offsetof(CaptureStats, averageFPS), 4, "nvml.capture_fps"},
    {offsetof(CaptureStats, averageLatency), 4, "nvml.capture_latency_us"}};
inline constexpr Member kInstanceMemoryMembers[] = {
    {.offset = offsetof(Memory, total), .size = 8, .fact = fact::kInstanceMemoryMib, .hidden = true, .divisor = 1 << 20},
    {.offset = offsetof(Memory, used), .size = 8, .fact = "used_bytes", .form = Form::kNonZero, .changes = true},
    {offsetof(Memory, free), 8, {}, Form::kDropped}};
inline constexpr Member kInstanceBar1Members[] = {
    {offsetof(Bar1Memory, bar1Total), 8, "bar1_bytes"},
    {.offset = offsetof(Bar1Memory, bar1Used), .size = 8, .fact = "used_bar1_bytes", .form = Form::kNonZero, .changes = true},
    {offsetof(Bar1Memory, bar1Free), 8, {}, Form::kDropped}};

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
    {"ACOUSTIC_MIN", 4, {.fact = "nvml.min_target_temperature_c"}}, {"ACOUSTIC_MAX", 6, {.fact = "nvml.max_target_temperature_c"}},
    {"ACOUSTIC_CURR", 5, {.fact = "nvml.target_temperature_c"}}};
inline constexpr Attribute kBoostClockAttributes[] = {{"GRAPHICS", 0, {.fact = "nvml.max_boost_clock_mhz"}}};
inline constexpr Attribute kModuleAttributes[] = {
    {"POWER_AVERAGE", 185, {.fact = "nvml.module_average_power_mw", .changes = true}},
    {"POWER_INSTANT", 186, {.fact = "nvml.module_instant_power_mw", .changes = true}},
    {"POWER_MIN_LIMIT", 187, {.fact = "nvml.module_min_power_limit_mw"}},
    {"POWER_MAX_LIMIT", 188, {.fact = "nvml.module_max_power_limit_mw"}},
    {"POWER_DEFAULT_LIMIT", 189, {.fact = "nvml.module_default_power_limit_mw"}},
    {"POWER_CURRENT_LIMIT", 190, {.fact = "nvml.module_enforced_power_limit_mw"}},
    {"POWER_REQUESTED_LIMIT", 192, {.fact = "nvml.module_power_limit_mw"}}};
inline constexpr Attribute kMemoryPowerAttributes[] = {
    {"POWER_AVERAGE", 185, {.fact = "nvml.memory_average_power_mw", .changes = true}},
    {"POWER_INSTANT", 186, {.fact = "nvml.memory_instant_power_mw", .changes = true}}};
inline constexpr Attribute kRestrictionAttributes[] = {
    {"SET_APPLICATION_CLOCKS", 0, {.fact = "nvml.clocks_need_root", .form = Form::kFlag}},
    {"SET_AUTO_BOOSTED_CLOCKS", 1, {.fact = "nvml.auto_boost_needs_root", .form = Form::kFlag}}};
inline constexpr Attribute kThroughputAttributes[] = {
    {"TX_BYTES", 0, {.fact = "nvml.pcie_sent_kb_per_s"}}, {"RX_BYTES", 1, {.fact = "nvml.pcie_received_kb_per_s"}}};
inline constexpr Attribute kEncoderAttributes[] = {
    {"H264", 0, {.fact = "nvml.h264_capacity_percent"}}, {"HEVC", 1, {.fact = "nvml.hevc_capacity_percent"}},
    {"AV1", 2, {.fact = "nvml.av1_capacity_percent"}}};
inline constexpr Attribute kCorrectedAttributes[] = {
    {"L1_CACHE", 0, {.fact = "nvml.corrected_l1_errors"}}, {"L2_CACHE", 1, {.fact = "nvml.corrected_l2_errors"}},
    {"DRAM", 2, {.fact = "nvml.corrected_dram_errors"}}, {"REGISTER_FILE", 3, {.fact = "nvml.corrected_register_errors"}},
    {"TEXTURE_MEMORY", 4, {.fact = "nvml.corrected_texture_errors"}}, {"TEXTURE_SHM", 5, {.fact = "nvml.corrected_texture_shared_errors"}},
    {"CBU", 6, {.fact = "nvml.corrected_cbu_errors"}}, {"SRAM", 7, {.fact = "nvml.corrected_sram_errors"}}};
inline constexpr Attribute kUncorrectedAttributes[] = {
    {"L1_CACHE", 0, {.fact = "nvml.uncorrected_l1_errors"}}, {"L2_CACHE", 1, {.fact = "nvml.uncorrected_l2_errors"}},
    {"DRAM", 2, {.fact = "nvml.uncorrected_dram_errors"}}, {"REGISTER_FILE", 3, {.fact = "nvml.uncorrected_register_errors"}},
    {"TEXTURE_MEMORY", 4, {.fact = "nvml.uncorrected_texture_errors"}}, {"TEXTURE_SHM", 5, {.fact = "nvml.uncorrected_texture_shared_errors"}},
    {"CBU", 6, {.fact = "nvml.uncorrected_cbu_errors"}}, {"SRAM", 7, {.fact = "nvml.uncorrected_sram_errors"}}};
inline constexpr Attribute kLifetimeCorrectedAttributes[] = {
    {"L1_CACHE", 0, {.fact = "nvml.lifetime_corrected_l1_errors"}}, {"L2_CACHE", 1, {.fact = "nvml.lifetime_corrected_l2_errors"}},
    {"DRAM", 2, {.fact = "nvml.lifetime_corrected_dram_errors"}}, {"REGISTER_FILE", 3, {.fact = "nvml.lifetime_corrected_register_errors"}},
    {"TEXTURE_MEMORY", 4, {.fact = "nvml.lifetime_corrected_texture_errors"}}, {"TEXTURE_SHM", 5, {.fact = "nvml.lifetime_corrected_texture_shared_errors"}},
    {"CBU", 6, {.fact = "nvml.lifetime_corrected_cbu_errors"}}, {"SRAM", 7, {.fact = "nvml.lifetime_corrected_sram_errors"}}};
inline constexpr Attribute kLifetimeUncorrectedAttributes[] = {
    {"L1_CACHE", 0, {.fact = "nvml.lifetime_uncorrected_l1_errors"}}, {"L2_CACHE", 1, {.fact = "nvml.lifetime_uncorrected_l2_errors"}},
    {"DRAM", 2, {.fact = "nvml.lifetime_uncorrected_dram_errors"}}, {"REGISTER_FILE", 3, {.fact = "nvml.lifetime_uncorrected_register_errors"}},
    {"TEXTURE_MEMORY", 4, {.fact = "nvml.lifetime_uncorrected_texture_errors"}}, {"TEXTURE_SHM", 5, {.fact = "nvml.lifetime_uncorrected_texture_shared_errors"}},
    {"CBU", 6, {.fact = "nvml.lifetime_uncorrected_cbu_errors"}}, {"SRAM", 7, {.fact = "nvml.lifetime_uncorrected_sram_errors"}}};
inline constexpr Attribute kInstanceErrorAttributes[] = {{"SRAM", 7, {.fact = "uncorrected_sram_errors"}, Need::kOptional}};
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
    {"POWER_MIN_LIMIT", 187, {.fact = "nvml.min_power_limit_mw"}},
    {"POWER_MAX_LIMIT", 188, {.fact = "nvml.max_power_limit_mw"}},
    {"POWER_DEFAULT_LIMIT", 189, {.fact = "nvml.default_power_limit_mw"}},
    {"POWER_CURRENT_LIMIT", 190, {.fact = "nvml.enforced_power_limit_mw"}},
    {"POWER_REQUESTED_LIMIT", 192, {.fact = "nvml.power_limit_mw"}},
    {"TEMPERATURE_SHUTDOWN_TLIMIT", 193, {.fact = "nvml.shutdown_margin_c", .form = Form::kDecimal}},
    {"TEMPERATURE_SLOWDOWN_TLIMIT", 194, {.fact = "nvml.slowdown_margin_c", .form = Form::kDecimal}},
    {"TEMPERATURE_MEM_MAX_TLIMIT", 195, {.fact = "nvml.max_memory_margin_c", .form = Form::kDecimal}},
    {"TEMPERATURE_GPU_MAX_TLIMIT", 196, {.fact = "nvml.max_margin_c", .form = Form::kDecimal}},
    {"NVLINK_LINK_COUNT", 91, {.fact = "nvml.nvlink_count"}},
    {"PCIE_OUTBOUND_ATOMICS_MASK", 228, {.fact = "nvml.outbound_atomics_bits"}},
    {"PCIE_INBOUND_ATOMICS_MASK", 229, {.fact = "nvml.inbound_atomics_bits"}},
    {"EDPP_MULTIPLIER", 274, {.fact = "nvml.edpp_percent"}},
    {"RESET_STATUS", 226, {.fact = "nvml.reset_required", .form = Form::kFlag, .changes = true}},
    {"DRAIN_AND_RESET_STATUS", 227, {.fact = "nvml.drain_recommended", .form = Form::kFlag, .changes = true}},
    {"GET_GPU_RECOVERY_ACTION", 230, {.fact = "nvml.recovery_action", .form = Form::kWord, .words = kRecoveryWords, .changes = true}},
    {"PERF_POLICY_POWER", 74, {.size = 8, .fact = "nvml.power_cap_us", .divisor = 1000, .changes = true}},
    {"PERF_POLICY_SYNC_BOOST", 76, {.size = 8, .fact = "nvml.sync_boost_us", .divisor = 1000, .changes = true}},
    {"CLOCKS_EVENT_REASON_SW_THERM_SLOWDOWN", 269, {.size = 8, .fact = "nvml.software_thermal_us", .divisor = 1000, .changes = true}},
    {"CLOCKS_EVENT_REASON_HW_THERM_SLOWDOWN", 270, {.size = 8, .fact = "nvml.hardware_thermal_us", .divisor = 1000, .changes = true}},
    {"CLOCKS_EVENT_REASON_HW_POWER_BRAKE_SLOWDOWN", 271, {.size = 8, .fact = "nvml.power_brake_us", .divisor = 1000, .changes = true}},
    {"MEMORY_TEMP", 82, {.fact = "nvml.memory_temperature_c", .form = Form::kNonZero, .changes = true}}};

// The rows that other code names. Attaching to each GPU takes time, and listing
// needs none attached.
inline constexpr Query<Flags<kNoAttach>> kInitWithFlags({
    .name = "nvmlInitWithFlags", .privacy = Privacy::kNone, .has_fallback = true, .use = Row::Use::kStart});
inline constexpr Query<> kInit({
    .name = "nvmlInit_v2", .privacy = Privacy::kNone, .use = Row::Use::kStart});
inline constexpr Query<> kShutdown({
    .name = "nvmlShutdown", .privacy = Privacy::kNone, .use = Row::Use::kStop});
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
inline constexpr Query<Gpu, Out<Bar1Memory>> kGetBar1Memory({
    .name = "nvmlDeviceGetBAR1MemoryInfo", .privacy = Privacy::kNone, .members = kBar1Members});
inline constexpr Query<Gpu, Flags<1>, FieldOut<FieldValue>> kGetFields({
    .name = "nvmlDeviceGetFieldValues", .privacy = Privacy::kNone, .attributes = kFieldAttributes});
inline constexpr Query<Gpu, EachInstance, Out<Device>> kGetInstance({
    .name = "nvmlDeviceGetMigDeviceHandleByIndex", .privacy = Privacy::kNone, .use = Row::Use::kInstance});
// Each answer is the bytes of a list. The second is asked for each clock in the first.
inline constexpr Entry<int(Device, unsigned*, unsigned*)> kListMemoryClocks{"nvmlDeviceGetSupportedMemoryClocks"};
inline constexpr Entry<int(Device, unsigned, unsigned*, unsigned*)> kListGraphicsClocks{"nvmlDeviceGetSupportedGraphicsClocks"};
inline constexpr Entry<const char*(int)> kErrorString{"nvmlErrorString"};

// A row that no other code names stands only here.
inline constexpr Row kRows[] = {
    kInitWithFlags, kInit, kGetCount, kGetHandle, kGetDriverVersion, kGetCudaVersion,
    kGetCapability, kGetMigMode, kGetName, kGetUuid, kGetPciInfo, kGetMemory, kGetMemoryV2, kGetBar1Memory, kGetFields, kGetInstance,
    RowOf(kErrorString, Row::Use::kStatusText), RowOf(kListMemoryClocks), RowOf(kListGraphicsClocks),
    kShutdown,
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
    Query<Gpu, Select<kPowerObject>, TextOut, TextSize<unsigned>>({.name = "nvmlDeviceGetInforomVersion", .privacy = Privacy::kNone, .fact = "nvml.inforom_power"}),
    GpuNumber({.name = "nvmlDeviceGetMinorNumber", .privacy = Privacy::kNone, .fact = "nvml.minor"}),
    GpuNumber({.name = "nvmlDeviceGetMultiGpuBoard", .privacy = Privacy::kNone, .fact = "nvml.multi_gpu_board", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetPersistenceMode", .privacy = Privacy::kNone, .fact = "nvml.persistence", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetDisplayActive", .privacy = Privacy::kNone, .fact = "nvml.display_active", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetAccountingMode", .privacy = Privacy::kNone, .fact = "nvml.accounting", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetAccountingBufferSize", .privacy = Privacy::kNone, .fact = "nvml.accounting_buffer_size"}),
    GpuNumber({.name = "nvmlDeviceGetComputeMode", .privacy = Privacy::kNone, .fact = "nvml.compute_mode", .words = kComputeModeWords}),
    GpuNumber({.name = "nvmlDeviceGetVirtualizationMode", .privacy = Privacy::kNone, .fact = "nvml.virtualization", .words = kVirtualizationWords}),
    Query<Gpu, Out<unsigned>, PendingOut>({.name = "nvmlDeviceGetEccMode", .privacy = Privacy::kNone, .fact = "nvml.ecc", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetDisplayMode", .privacy = Privacy::kNone, .fact = "nvml.display_attached", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetBoardId", .privacy = Privacy::kNone, .fact = "nvml.board_id"}),
    Query<Gpu, VersionedOut<Pdi, 1>>({.name = "nvmlDeviceGetPdi", .privacy = Privacy::kSerial, .members = kPdiMembers}),
    Query<Gpu, VersionedOut<PlatformInfo, 2>>({.name = "nvmlDeviceGetPlatformInfo", .privacy = Privacy::kSerial, .members = kPlatformMembers}),
    Query<Gpu, VersionedOut<AddressingMode, 1>>({.name = "nvmlDeviceGetAddressingMode", .privacy = Privacy::kNone, .members = kAddressingMembers}),
    Query<Gpu, Out<unsigned>, PendingOut>({.name = "nvmlDeviceGetGpuOperationMode", .privacy = Privacy::kNone, .fact = "nvml.operation_mode", .words = kOperationModeWords}),
    GpuNumber({.name = "nvmlDeviceGetHostVgpuMode", .privacy = Privacy::kNone, .fact = "nvml.host_vgpu_mode", .words = kHostVgpuWords}),
    Query<Gpu, TextOut>({.name = "nvmlDeviceGetGspFirmwareVersion", .privacy = Privacy::kNone, .fact = "nvml.gsp_version"}),
    GpuPair({.name = "nvmlDeviceGetGspFirmwareMode", .privacy = Privacy::kNone, .members = kGspMembers}),
    GpuNumber({.name = "nvmlDeviceGetInforomConfigurationChecksum", .privacy = Privacy::kNone, .fact = "nvml.inforom_checksum"}),
    Query<Gpu, VersionedOut<Capabilities, 1>>({.name = "nvmlDeviceGetCapabilities", .privacy = Privacy::kNone, .members = kFeatureMembers}),
    GpuNumber({.name = "nvmlDeviceGetDefaultEccMode", .privacy = Privacy::kNone, .fact = "nvml.default_ecc", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetMemoryBusWidth", .privacy = Privacy::kNone, .fact = "nvml.memory_bus_width"}),
    GpuNumber({.name = "nvmlDeviceGetNumGpuCores", .privacy = Privacy::kNone, .fact = "nvml.cores"}),
    GpuNumber({.name = "nvmlDeviceGetIrqNum", .privacy = Privacy::kNone, .fact = "nvml.irq"}),
    Query<Gpu, Out<Memory>>({.name = "nvmlDeviceGetConfComputeProtectedMemoryUsage", .privacy = Privacy::kNone, .members = kProtectedMemoryMembers}),
    Query<Out<ConfidentialState>>({.name = "nvmlSystemGetConfComputeState", .privacy = Privacy::kNone, .members = kConfidentialMembers, .need = Need::kNever}),

    // Clocks, power and heat.
    GpuNumbers({.name = "nvmlDeviceGetMaxCustomerBoostClock", .privacy = Privacy::kNone, .attributes = kBoostClockAttributes}),
    GpuNumbers({.name = "nvmlDeviceGetMaxClockInfo", .privacy = Privacy::kNone, .attributes = kMaxClockAttributes}),
    GpuNumbers({.name = "nvmlDeviceGetApplicationsClock", .privacy = Privacy::kNone, .attributes = kApplicationClockAttributes}),
    GpuNumbers({.name = "nvmlDeviceGetDefaultApplicationsClock", .privacy = Privacy::kNone, .attributes = kDefaultClockAttributes}),
    GpuNumber({.name = "nvmlDeviceGetPowerManagementLimit", .privacy = Privacy::kNone, .fact = "nvml.power_limit_mw"}),
    GpuNumber({.name = "nvmlDeviceGetEnforcedPowerLimit", .privacy = Privacy::kNone, .fact = "nvml.enforced_power_limit_mw"}),
    GpuNumber({.name = "nvmlDeviceGetPowerManagementDefaultLimit", .privacy = Privacy::kNone, .fact = "nvml.default_power_limit_mw"}),
    GpuPair({.name = "nvmlDeviceGetPowerManagementLimitConstraints", .privacy = Privacy::kNone, .members = kPowerRangeMembers}),
    GpuNumbers({.name = "nvmlDeviceGetTemperatureThreshold", .privacy = Privacy::kNone, .attributes = kThresholdAttributes}),
    Query<Gpu, Flags<1>, FieldOut<FieldValue, kModuleScope>>({.name = "nvmlDeviceGetFieldValues", .privacy = Privacy::kNone, .attributes = kModuleAttributes}),
    Query<Gpu, Flags<1>, FieldOut<FieldValue, kMemoryScope>>({.name = "nvmlDeviceGetFieldValues", .privacy = Privacy::kNone, .attributes = kMemoryPowerAttributes}),
    GpuNumber({.name = "nvmlDeviceGetPowerManagementMode", .privacy = Privacy::kNone, .fact = "nvml.power_management", .form = Form::kFlag}),
    GpuNumber({.name = "nvmlDeviceGetPowerSource", .privacy = Privacy::kNone, .fact = "nvml.power_source", .words = kPowerSourceWords, .changes = true}),
    GpuPair({.name = "nvmlDeviceGetAutoBoostedClocksEnabled", .privacy = Privacy::kNone, .members = kAutoBoostMembers}),
    Query<Gpu, Out<uint64_t>>({.name = "nvmlDeviceGetSupportedClocksEventReasons", .privacy = Privacy::kNone, .fact = "nvml.supported_clock_reasons"}),
    GpuNumber({.name = "nvmlDeviceGetAdaptiveClockInfoStatus", .privacy = Privacy::kNone, .fact = "nvml.adaptive_clocks", .form = Form::kFlag}),
    Query<Gpu, Out<int>>({.name = "nvmlDeviceGetGpcClkVfOffset", .privacy = Privacy::kNone, .fact = "nvml.graphics_clock_offset_mhz", .form = Form::kDecimal}),
    Query<Gpu, Out<int>>({.name = "nvmlDeviceGetMemClkVfOffset", .privacy = Privacy::kNone, .fact = "nvml.memory_clock_offset_mhz", .form = Form::kDecimal}),
    GpuNumbers({.name = "nvmlDeviceGetAPIRestriction", .privacy = Privacy::kNone, .attributes = kRestrictionAttributes}),
    GpuNumber({.name = "nvmlDeviceGetNumFans", .privacy = Privacy::kNone, .fact = "nvml.fans"}),
    GpuPair({.name = "nvmlDeviceGetMinMaxFanSpeed", .privacy = Privacy::kNone, .members = kFanRangeMembers}),
    Query<Gpu, EachFan, Out<unsigned>>({.name = "nvmlDeviceGetFanControlPolicy_v2", .privacy = Privacy::kNone, .fact = "nvml.fan_is_manual", .form = Form::kFlag}),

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
    Query<Gpu, VersionedOut<PciInfoExt, 1>>({.name = "nvmlDeviceGetPciInfoExt", .privacy = Privacy::kNone, .members = kPciClassMembers}),
    GpuNumber({.name = "nvmlDeviceGetBusType", .privacy = Privacy::kNone, .fact = "nvml.bus", .words = kBusWords}),
    GpuNumber({.name = "nvmlDeviceGetPcieLinkMaxSpeed", .privacy = Privacy::kNone, .fact = "nvml.max_pcie_speed_code"}),
    GpuNumber({.name = "nvmlDeviceGetNumaNodeId", .privacy = Privacy::kNone, .fact = "nvml.own_numa_node"}),
    Query<Gpu, Out<C2cMode>>({.name = "nvmlDeviceGetC2cModeInfoV", .privacy = Privacy::kNone, .members = kC2cMembers}),
    Query<Gpu, Out<FabricInfo>>({.name = "nvmlDeviceGetGpuFabricInfo", .privacy = Privacy::kUuid, .members = kFabricMembers}),
    Query<Gpu, VersionedOut<FabricInfoV3, 3>>({.name = "nvmlDeviceGetGpuFabricInfoV", .privacy = Privacy::kUuid, .members = kFabricV3Members}),
    // These series are captured and served, but are too long to show as facts.
    Query<Gpu, EachPeer, Out<int>>({.name = "nvmlDeviceOnSameBoard", .privacy = Privacy::kNone, .fact = "nvml.on_same_board", .form = Form::kFlag, .need = Need::kNever}),
    PeerStatus<kPeerRead>({.name = "nvmlDeviceGetP2PStatus", .privacy = Privacy::kNone, .fact = "nvml.p2p_read_status", .need = Need::kNever}),
    PeerStatus<kPeerWrite>({.name = "nvmlDeviceGetP2PStatus", .privacy = Privacy::kNone, .fact = "nvml.p2p_write_status", .need = Need::kNever}),
    PeerStatus<kPeerNvlink>({.name = "nvmlDeviceGetP2PStatus", .privacy = Privacy::kNone, .fact = "nvml.p2p_nvlink_status", .need = Need::kNever}),
    PeerStatus<kPeerAtomics>({.name = "nvmlDeviceGetP2PStatus", .privacy = Privacy::kNone, .fact = "nvml.p2p_atomics_status", .need = Need::kNever}),
    PeerStatus<kPeerPci>({.name = "nvmlDeviceGetP2PStatus", .privacy = Privacy::kNone, .fact = "nvml.p2p_pci_status", .need = Need::kNever}),
    Query<Gpu, EachLink, Out<unsigned>>({.name = "nvmlDeviceGetNvLinkVersion", .privacy = Privacy::kNone, .fact = "nvml.nvlink_version", .need = Need::kNever}),
    LinkCapability<kLinkPeerAccess>({.name = "nvmlDeviceGetNvLinkCapability", .privacy = Privacy::kNone, .fact = "nvml.nvlink_peer_access", .form = Form::kFlag, .need = Need::kNever}),
    LinkCapability<kLinkHostAccess>({.name = "nvmlDeviceGetNvLinkCapability", .privacy = Privacy::kNone, .fact = "nvml.nvlink_host_access", .form = Form::kFlag, .need = Need::kNever}),
    LinkCapability<kLinkPeerAtomics>({.name = "nvmlDeviceGetNvLinkCapability", .privacy = Privacy::kNone, .fact = "nvml.nvlink_peer_atomics", .form = Form::kFlag, .need = Need::kNever}),
    LinkCapability<kLinkHostAtomics>({.name = "nvmlDeviceGetNvLinkCapability", .privacy = Privacy::kNone, .fact = "nvml.nvlink_host_atomics", .form = Form::kFlag, .need = Need::kNever}),
    LinkCapability<kLinkSli>({.name = "nvmlDeviceGetNvLinkCapability", .privacy = Privacy::kNone, .fact = "nvml.nvlink_sli", .form = Form::kFlag, .need = Need::kNever}),
    LinkCapability<kLinkValid>({.name = "nvmlDeviceGetNvLinkCapability", .privacy = Privacy::kNone, .fact = "nvml.nvlink_valid", .form = Form::kFlag, .need = Need::kNever}),
    LinkErrors<kLinkReplays>({.name = "nvmlDeviceGetNvLinkErrorCounter", .privacy = Privacy::kNone, .fact = "nvml.nvlink_replays", .need = Need::kNever, .changes = true}),
    LinkErrors<kLinkRecoveries>({.name = "nvmlDeviceGetNvLinkErrorCounter", .privacy = Privacy::kNone, .fact = "nvml.nvlink_recoveries", .need = Need::kNever, .changes = true}),
    LinkErrors<kLinkFlitErrors>({.name = "nvmlDeviceGetNvLinkErrorCounter", .privacy = Privacy::kNone, .fact = "nvml.nvlink_flit_errors", .need = Need::kNever, .changes = true}),
    LinkErrors<kLinkDataErrors>({.name = "nvmlDeviceGetNvLinkErrorCounter", .privacy = Privacy::kNone, .fact = "nvml.nvlink_data_errors", .need = Need::kNever, .changes = true}),

    // MIG instances. Such a row follows any row of its function for a GPU.
    Query<Instance, TextOut, TextSize<unsigned>>({.name = "nvmlDeviceGetName", .privacy = Privacy::kNone, .fact = fact::kProduct}),
    Query<Instance, TextOut, TextSize<unsigned>>({.name = "nvmlDeviceGetUUID", .privacy = Privacy::kUuid, .fact = fact::kUuid}),
    Query<Instance, Out<unsigned>>({.name = "nvmlDeviceGetGpuInstanceId", .privacy = Privacy::kNone, .fact = fact::kInstanceId}),
    Query<Instance, Out<InstanceSize>>({.name = "nvmlDeviceGetAttributes_v2", .privacy = Privacy::kNone, .members = kInstanceMembers}),
    Query<Instance, Out<unsigned>>({.name = "nvmlDeviceGetComputeInstanceId", .privacy = Privacy::kNone, .fact = "compute_instance"}),
    Query<Instance, Out<Memory>>({.name = "nvmlDeviceGetMemoryInfo", .privacy = Privacy::kNone, .members = kInstanceMemoryMembers}),
    Query<Instance, Out<Bar1Memory>>({.name = "nvmlDeviceGetBAR1MemoryInfo", .privacy = Privacy::kNone, .members = kInstanceBar1Members}),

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
    Query<Gpu, Select<kCorrected>, Variant<kSinceStart>, Out<uint64_t>>({.name = "nvmlDeviceGetTotalEccErrors", .privacy = Privacy::kNone, .fact = "nvml.corrected_errors", .changes = true}),
    Query<Gpu, Select<kUncorrected>, Variant<kSinceStart>, Out<uint64_t>>({.name = "nvmlDeviceGetTotalEccErrors", .privacy = Privacy::kNone, .fact = "nvml.uncorrected_errors", .changes = true}),
    Query<Gpu, Select<kCorrected>, Variant<kLifetime>, Out<uint64_t>>({.name = "nvmlDeviceGetTotalEccErrors", .privacy = Privacy::kNone, .fact = "nvml.lifetime_corrected_errors", .changes = true}),
    Query<Gpu, Select<kUncorrected>, Variant<kLifetime>, Out<uint64_t>>({.name = "nvmlDeviceGetTotalEccErrors", .privacy = Privacy::kNone, .fact = "nvml.lifetime_uncorrected_errors", .changes = true}),
    MemoryErrors<kCorrected, kSinceStart>({.name = "nvmlDeviceGetMemoryErrorCounter", .privacy = Privacy::kNone, .attributes = kCorrectedAttributes, .changes = true}),
    MemoryErrors<kUncorrected, kSinceStart>({.name = "nvmlDeviceGetMemoryErrorCounter", .privacy = Privacy::kNone, .attributes = kUncorrectedAttributes, .changes = true}),
    MemoryErrors<kCorrected, kLifetime>({.name = "nvmlDeviceGetMemoryErrorCounter", .privacy = Privacy::kNone, .attributes = kLifetimeCorrectedAttributes, .changes = true}),
    MemoryErrors<kUncorrected, kLifetime>({.name = "nvmlDeviceGetMemoryErrorCounter", .privacy = Privacy::kNone, .attributes = kLifetimeUncorrectedAttributes, .changes = true}),
    Query<Instance, Variant<kUncorrected>, Variant<kSinceStart>, AttributeId, Out<uint64_t>>({.name = "nvmlDeviceGetMemoryErrorCounter", .privacy = Privacy::kNone, .attributes = kInstanceErrorAttributes, .changes = true}),
    Query<Gpu, VersionedOut<SramErrors, 1>>({.name = "nvmlDeviceGetSramEccErrorStatus", .privacy = Privacy::kNone, .members = kSramMembers, .changes = true}),
    Query<Gpu, VersionedOut<RepairStatus, 1>>({.name = "nvmlDeviceGetRepairStatus", .privacy = Privacy::kNone, .members = kRepairMembers, .changes = true}),
    Query<Gpu, Out<UnrepairableMemory>>({.name = "nvmlDeviceGetUnrepairableMemoryFlag_v1", .privacy = Privacy::kNone, .members = kUnrepairableMembers, .changes = true}),
    GpuNumber({.name = "nvmlDeviceGetRetiredPagesPendingStatus", .privacy = Privacy::kNone, .fact = "nvml.retirement_pending", .form = Form::kFlag, .changes = true}),
    Query<Gpu, Out<unsigned>, SecondOut, SecondOut, SecondOut>({.name = "nvmlDeviceGetRemappedRows", .privacy = Privacy::kNone, .members = kRemappingMembers, .changes = true}),
    Query<Gpu, Out<SpareRows>>({.name = "nvmlDeviceGetRowRemapperHistogram", .privacy = Privacy::kNone, .members = kSpareRowMembers, .changes = true}),
    Query<Gpu, VersionedOut<MarginTemperature, 1>>({.name = "nvmlDeviceGetMarginTemperature", .privacy = Privacy::kNone, .members = kMarginMembers, .changes = true}),
    Query<Gpu, Out<uint64_t>>({.name = "nvmlDeviceGetTotalEnergyConsumption", .privacy = Privacy::kNone, .fact = "nvml.energy_mj", .changes = true}),
    Query<Gpu, EachFan, Out<unsigned>>({.name = "nvmlDeviceGetTargetFanSpeed", .privacy = Privacy::kNone, .fact = "nvml.target_fan_percent", .changes = true}),
    Query<Gpu, Out<uint64_t>>({.name = "nvmlDeviceGetCurrentClocksEventReasons", .privacy = Privacy::kNone, .fact = "nvml.clock_reasons", .changes = true}),
    Query<Gpu, Select<kPowerPolicy>, Out<ViolationTime>>({.name = "nvmlDeviceGetViolationStatus", .privacy = Privacy::kNone, .members = kPowerViolationMembers, .changes = true}),
    Query<Gpu, Select<kThermalPolicy>, Out<ViolationTime>>({.name = "nvmlDeviceGetViolationStatus", .privacy = Privacy::kNone, .members = kThermalViolationMembers, .changes = true}),
    GpuNumbers({.name = "nvmlDeviceGetPcieThroughput", .privacy = Privacy::kNone, .attributes = kThroughputAttributes, .changes = true}),
    GpuNumber({.name = "nvmlDeviceGetPcieSpeed", .privacy = Privacy::kNone, .fact = "nvml.pcie_mbit_per_s", .changes = true}),
    GpuPair({.name = "nvmlDeviceGetEncoderUtilization", .privacy = Privacy::kNone, .members = kEncoderUseMembers, .changes = true}),
    GpuPair({.name = "nvmlDeviceGetDecoderUtilization", .privacy = Privacy::kNone, .members = kDecoderUseMembers, .changes = true}),
    GpuPair({.name = "nvmlDeviceGetJpgUtilization", .privacy = Privacy::kNone, .members = kJpegUseMembers, .changes = true}),
    GpuPair({.name = "nvmlDeviceGetOfaUtilization", .privacy = Privacy::kNone, .members = kOfaUseMembers, .changes = true}),
    GpuNumbers({.name = "nvmlDeviceGetEncoderCapacity", .privacy = Privacy::kNone, .attributes = kEncoderAttributes, .changes = true}),
    Query<Gpu, Out<unsigned>, SecondOut, SecondOut>({.name = "nvmlDeviceGetEncoderStats", .privacy = Privacy::kNone, .members = kEncoderMembers, .changes = true}),
    Query<Gpu, Out<CaptureStats>>({.name = "nvmlDeviceGetFBCStats", .privacy = Privacy::kNone, .members = kCaptureMembers, .changes = true}),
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
