// AMD's ROCr runtime: hsa/hsa.h and hsa/hsa_ext_amd.h.

#ifndef GPUTWIN_SRC_ABI_HSA_H_
#define GPUTWIN_SRC_ABI_HSA_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "src/abi/library.h"
#include "src/abi/statuses/hsa.h"

namespace gputwin::abi::hsa {

inline constexpr std::string_view kFiles[] = {"libhsa-runtime64.so.1",
                                              "libhsa-runtime64.so"};

// clang-format off
inline constexpr int kError = 0x1000;            // HSA_STATUS_ERROR
inline constexpr int kInvalidArgument = 0x1001;  // HSA_STATUS_ERROR_INVALID_ARGUMENT
inline constexpr int kInvalidAgent = 0x1004;     // HSA_STATUS_ERROR_INVALID_AGENT
inline constexpr int kOutOfResources = 0x1008;   // HSA_STATUS_ERROR_OUT_OF_RESOURCES
inline constexpr int kNotInitialized = 0x100b;   // HSA_STATUS_ERROR_NOT_INITIALIZED

inline constexpr int kCpu = 0;                   // HSA_DEVICE_TYPE_CPU
inline constexpr int kGpu = 1;                   // HSA_DEVICE_TYPE_GPU
inline constexpr int kSegmentGlobal = 0;         // HSA_AMD_SEGMENT_GLOBAL
inline constexpr int kSegmentGroup = 3;          // HSA_AMD_SEGMENT_GROUP
inline constexpr int kPoolKernarg = 1;           // HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT
inline constexpr int kPoolFine = 2;              // HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED
inline constexpr int kPoolCoarse = 4;            // HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED
inline constexpr int kPoolExtendedFine = 8;      // HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_EXTENDED_SCOPE_FINE_GRAINED
// The number of a bit in MEMORY_PROPERTIES.
inline constexpr int kIsApuBit = 1;              // HSA_AMD_MEMORY_PROPERTY_AGENT_IS_APU
// clang-format on

// An agent, ISA or memory pool.
struct Handle {  // hsa_agent_t
  uint64_t handle;
};

// A query takes no buffer size, so each attribute's type is part of the ABI.
// Each becomes a fact under its name in lower case: "hsa.chip_id",
// "hsa.pool.0.size", and for an array "hsa.isa.0.grid_max_dim.2".
inline constexpr std::string_view kFactPrefix = "hsa.";
constexpr Member Number(size_t size, size_t count = 1) {
  return {.size = size, .count = count};
}
constexpr Member Text(size_t size) {
  return {.size = size, .form = Form::kText};
}

inline constexpr Attribute kSystemAttributes[] = {
    {"VERSION_MAJOR", 0, Number(2)},
    {"VERSION_MINOR", 1, Number(2)},
    {"TIMESTAMP_FREQUENCY", 3, Number(8)},
    {"SIGNAL_MAX_WAIT", 4, Number(8)},
    {"ENDIANNESS", 5, Number(4)},
    {"MACHINE_MODEL", 6, Number(4)},
    {"SVM_SUPPORTED", 0x201, Number(1)},
    {"SVM_ACCESSIBLE_BY_DEFAULT", 0x202, Number(1)},
    {"MWAITX_ENABLED", 0x203, Number(1)},
    {"DMABUF_SUPPORTED", 0x204, Number(1)},
    {"VIRTUAL_MEM_API_SUPPORTED", 0x205, Number(1)},
    {"XNACK_ENABLED", 0x206, Number(1)},
    {"EXT_VERSION_MAJOR", 0x207, Number(2)},
    {"EXT_VERSION_MINOR", 0x208, Number(2)},
};

inline constexpr Attribute kAgentAttributes[] = {
    {"DEVICE", 17, Number(4), Need::kTarget},
    {"NAME", 0, Text(64), Need::kIdentity},
    {"VENDOR_NAME", 1, Text(64), Need::kIdentity},
    {"FEATURE", 2, Number(4)},
    {"MACHINE_MODEL", 3, Number(4)},
    {"PROFILE", 4, Number(4)},
    {"DEFAULT_FLOAT_ROUNDING_MODE", 5, Number(4)},
    {"WAVEFRONT_SIZE", 6, Number(4)},
    {"WORKGROUP_MAX_DIM", 7, Number(2, 3)},
    {"WORKGROUP_MAX_SIZE", 8, Number(4)},
    {"GRID_MAX_DIM", 9, Number(4, 3)},
    {"GRID_MAX_SIZE", 10, Number(4)},
    {"FBARRIER_MAX_SIZE", 11, Number(4)},
    {"QUEUES_MAX", 12, Number(4)},
    {"QUEUE_MIN_SIZE", 13, Number(4)},
    {"QUEUE_MAX_SIZE", 14, Number(4)},
    {"QUEUE_TYPE", 15, Number(4)},
    {"NODE", 16, Number(4)},
    {"CACHE_SIZE", 18, Number(4, 4)},
    {"VERSION_MAJOR", 21, Number(2)},
    {"VERSION_MINOR", 22, Number(2)},
    {"FAST_F16_OPERATION", 24, Number(1)},
    {"CHIP_ID", 0xa000, Number(4), Need::kIdentity},
    {"CACHELINE_SIZE", 0xa001, Number(4)},
    {"COMPUTE_UNIT_COUNT", 0xa002, Number(4)},
    {"MAX_CLOCK_FREQUENCY", 0xa003, Number(4)},
    {"DRIVER_NODE_ID", 0xa004, Number(4)},
    {"MAX_ADDRESS_WATCH_POINTS", 0xa005, Number(4)},
    {"BDFID", 0xa006, Number(4), Need::kIdentity},
    {"MEMORY_WIDTH", 0xa007, Number(4)},
    {"MEMORY_MAX_FREQUENCY", 0xa008, Number(4)},
    {"PRODUCT_NAME", 0xa009, Text(64), Need::kIdentity},
    {"MAX_WAVES_PER_CU", 0xa00a, Number(4)},
    {"NUM_SIMDS_PER_CU", 0xa00b, Number(4)},
    {"NUM_SHADER_ENGINES", 0xa00c, Number(4)},
    {"NUM_SHADER_ARRAYS_PER_SE", 0xa00d, Number(4)},
    {"DOMAIN", 0xa00f, Number(4), Need::kIdentity},
    {"COOPERATIVE_QUEUES", 0xa010, Number(1)},
    {"UUID", 0xa011, Text(21), Need::kIdentity},
    {"ASIC_REVISION", 0xa012, Number(4)},
    {"SVM_DIRECT_HOST_ACCESS", 0xa013, Number(1)},
    {"TIMESTAMP_FREQUENCY", 0xa016, Number(8)},
    {"ASIC_FAMILY_ID", 0xa107, Number(4)},
    {"UCODE_VERSION", 0xa108, Number(4)},
    {"SDMA_UCODE_VERSION", 0xa109, Number(4)},
    {"NUM_SDMA_ENG", 0xa10a, Number(4)},
    {"NUM_SDMA_XGMI_ENG", 0xa10b, Number(4)},
    {"IOMMU_SUPPORT", 0xa110, Number(4)},
    {"NUM_XCC", 0xa111, Number(4)},
    {"MEMORY_PROPERTIES", 0xa114, Number(1, 8), Need::kIdentity},
};

inline constexpr Attribute kPoolAttributes[] = {
    {"SEGMENT", 0, Number(4)},
    {"GLOBAL_FLAGS", 1, Number(4)},
    {"SIZE", 2, Number(8)},
    {"RUNTIME_ALLOC_ALLOWED", 5, Number(1)},
    {"RUNTIME_ALLOC_GRANULE", 6, Number(8)},
    {"RUNTIME_ALLOC_ALIGNMENT", 7, Number(8)},
    {"ACCESSIBLE_BY_ALL", 15, Number(1)},
    {"ALLOC_MAX_SIZE", 16, Number(8)},
    {"RUNTIME_ALLOC_REC_GRANULE", 18, Number(8)},
};

// The length of NAME is the attribute kIsaNameLength.
inline constexpr Attribute kIsaAttributes[] = {
    {"NAME", 1, Text(0), Need::kIdentity},
    {"MACHINE_MODELS", 5, Number(1, 2)},
    {"PROFILES", 6, Number(1, 2)},
    {"DEFAULT_FLOAT_ROUNDING_MODES", 7, Number(1, 3)},
    {"BASE_PROFILE_DEFAULT_FLOAT_ROUNDING_MODES", 8, Number(1, 3)},
    {"FAST_F16_OPERATION", 9, Number(1)},
    {"WORKGROUP_MAX_DIM", 12, Number(2, 3)},
    {"WORKGROUP_MAX_SIZE", 13, Number(4)},
    {"GRID_MAX_DIM", 14, Number(4, 3)},
    {"GRID_MAX_SIZE", 16, Number(8)},
    {"FBARRIER_MAX_SIZE", 17, Number(4)},
};
inline constexpr int kIsaNameLength = 0;  // HSA_ISA_INFO_NAME_LENGTH

// What stands before the target in an ISA's name.
inline constexpr std::string_view kIsaPrefix = "amdgcn-amd-amdhsa--";

using Visitor = int (*)(Handle, void*);

// The visitor that adds each handle to a std::vector<Handle>.
inline int Gather(Handle handle, void* data) {
  auto& handles = *static_cast<std::vector<Handle>*>(data);
  if (handles.size() >= kMaxCount) return kError;
  handles.push_back(handle);
  return kSuccess;
}

using Iterate = Entry<int(Handle, Visitor, void*)>;

// clang-format off
inline constexpr Query<> kInit({
    .name = "hsa_init", .privacy = Privacy::kNone, .use = Row::Use::kStart});
inline constexpr Query<AttributeId, AttributeOut> kSystemGetInfo({
    .name = "hsa_system_get_info", .privacy = Privacy::kNone, .attributes = kSystemAttributes});
inline constexpr Query<HandleOf<Handle>, AttributeId, AttributeOut> kAgentGetInfo({
    .name = "hsa_agent_get_info", .privacy = Privacy::kUuid, .attributes = kAgentAttributes});
inline constexpr Query<HandleOf<Handle, Scope::kIsa>, AttributeId, AttributeOut> kIsaGetInfo({
    .name = "hsa_isa_get_info_alt", .privacy = Privacy::kNone, .attributes = kIsaAttributes});
inline constexpr Query<HandleOf<Handle, Scope::kPool>, AttributeId, AttributeOut> kPoolGetInfo({
    .name = "hsa_amd_memory_pool_get_info", .privacy = Privacy::kNone, .attributes = kPoolAttributes});
inline constexpr Entry<int(Visitor, void*)> kIterateAgents{"hsa_iterate_agents"};
inline constexpr Iterate kIterateIsas{"hsa_agent_iterate_isas"};
inline constexpr Iterate kIteratePools{"hsa_amd_agent_iterate_memory_pools"};
inline constexpr Entry<int(int, const char**)> kStatusString{"hsa_status_string"};

inline constexpr Row kRows[] = {
    kInit, kSystemGetInfo, kAgentGetInfo, kIsaGetInfo, kPoolGetInfo,
    RowOf(kIterateAgents), RowOf(kIterateIsas), RowOf(kIteratePools),
    RowOf(kStatusString, Row::Use::kStatusText),
    Query<>({.name = "hsa_shut_down", .privacy = Privacy::kNone, .use = Row::Use::kStop}),
};
// clang-format on

// What an agent has several of.
struct Parts {
  Scope scope;
  Iterate iterate;
  std::string_view fact;  // With "_count", and with ".0." before an attribute.
};
inline constexpr Parts kIsas{Scope::kIsa, kIterateIsas, "hsa.isa"};
inline constexpr Parts kPools{Scope::kPool, kIteratePools, "hsa.pool"};

inline constexpr VendorLibrary kLibrary{
    .id = source::kHsa,
    .files = kFiles,
    .vendor = Vendor::kAmd,
    .role = VendorLibrary::Role::kLowLevel,
    .part_of_rocm = true,
    .rows = kRows,
    .statuses = kStatuses,
    .refusals = {.invalid_device = kInvalidAgent,
                 .invalid_argument = kInvalidArgument,
                 .not_supported = kInvalidArgument,
                 .not_started = kNotInitialized}};

}  // namespace gputwin::abi::hsa

#endif  // GPUTWIN_SRC_ABI_HSA_H_
