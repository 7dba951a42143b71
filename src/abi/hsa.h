// AMD's ROCr runtime: hsa/hsa.h and hsa/hsa_ext_amd.h.

#ifndef GPUTWIN_SRC_ABI_HSA_H_
#define GPUTWIN_SRC_ABI_HSA_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "src/abi/abi.h"

namespace gputwin::abi::hsa {

inline constexpr std::string_view kFiles[] = {"libhsa-runtime64.so.1",
                                              "libhsa-runtime64.so"};
inline constexpr LibraryNames kLibrary{"hsa", kFiles, true};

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

// A query takes no buffer size, so each attribute's type is part of the ABI:
// `count` elements of `size` bytes. Names lack the header's prefix.
struct Attribute {
  std::string_view name;
  int id;
  size_t size;
  size_t count = 1;
  bool is_text = false;
};

inline constexpr Attribute kSystemAttributes[] = {
    {"VERSION_MAJOR", 0, 2},
    {"VERSION_MINOR", 1, 2},
    {"TIMESTAMP_FREQUENCY", 3, 8},
    {"SIGNAL_MAX_WAIT", 4, 8},
    {"ENDIANNESS", 5, 4},
    {"MACHINE_MODEL", 6, 4},
    {"SVM_SUPPORTED", 0x201, 1},
    {"SVM_ACCESSIBLE_BY_DEFAULT", 0x202, 1},
    {"MWAITX_ENABLED", 0x203, 1},
    {"DMABUF_SUPPORTED", 0x204, 1},
    {"VIRTUAL_MEM_API_SUPPORTED", 0x205, 1},
    {"XNACK_ENABLED", 0x206, 1},
    {"EXT_VERSION_MAJOR", 0x207, 2},
    {"EXT_VERSION_MINOR", 0x208, 2},
};

inline constexpr Attribute kAgentAttributes[] = {
    {"DEVICE", 17, 4},
    {"NAME", 0, 1, 64, true},
    {"VENDOR_NAME", 1, 1, 64, true},
    {"FEATURE", 2, 4},
    {"MACHINE_MODEL", 3, 4},
    {"PROFILE", 4, 4},
    {"DEFAULT_FLOAT_ROUNDING_MODE", 5, 4},
    {"WAVEFRONT_SIZE", 6, 4},
    {"WORKGROUP_MAX_DIM", 7, 2, 3},
    {"WORKGROUP_MAX_SIZE", 8, 4},
    {"GRID_MAX_DIM", 9, 4, 3},
    {"GRID_MAX_SIZE", 10, 4},
    {"FBARRIER_MAX_SIZE", 11, 4},
    {"QUEUES_MAX", 12, 4},
    {"QUEUE_MIN_SIZE", 13, 4},
    {"QUEUE_MAX_SIZE", 14, 4},
    {"QUEUE_TYPE", 15, 4},
    {"NODE", 16, 4},
    {"CACHE_SIZE", 18, 4, 4},
    {"VERSION_MAJOR", 21, 2},
    {"VERSION_MINOR", 22, 2},
    {"FAST_F16_OPERATION", 24, 1},
    {"CHIP_ID", 0xa000, 4},
    {"CACHELINE_SIZE", 0xa001, 4},
    {"COMPUTE_UNIT_COUNT", 0xa002, 4},
    {"MAX_CLOCK_FREQUENCY", 0xa003, 4},
    {"DRIVER_NODE_ID", 0xa004, 4},
    {"MAX_ADDRESS_WATCH_POINTS", 0xa005, 4},
    {"BDFID", 0xa006, 4},
    {"MEMORY_WIDTH", 0xa007, 4},
    {"MEMORY_MAX_FREQUENCY", 0xa008, 4},
    {"PRODUCT_NAME", 0xa009, 1, 64, true},
    {"MAX_WAVES_PER_CU", 0xa00a, 4},
    {"NUM_SIMDS_PER_CU", 0xa00b, 4},
    {"NUM_SHADER_ENGINES", 0xa00c, 4},
    {"NUM_SHADER_ARRAYS_PER_SE", 0xa00d, 4},
    {"DOMAIN", 0xa00f, 4},
    {"COOPERATIVE_QUEUES", 0xa010, 1},
    {"UUID", 0xa011, 1, 21, true},
    {"ASIC_REVISION", 0xa012, 4},
    {"SVM_DIRECT_HOST_ACCESS", 0xa013, 1},
    {"TIMESTAMP_FREQUENCY", 0xa016, 8},
    {"ASIC_FAMILY_ID", 0xa107, 4},
    {"UCODE_VERSION", 0xa108, 4},
    {"SDMA_UCODE_VERSION", 0xa109, 4},
    {"NUM_SDMA_ENG", 0xa10a, 4},
    {"NUM_SDMA_XGMI_ENG", 0xa10b, 4},
    {"IOMMU_SUPPORT", 0xa110, 4},
    {"NUM_XCC", 0xa111, 4},
    {"MEMORY_PROPERTIES", 0xa114, 1, 8},
};

inline constexpr Attribute kPoolAttributes[] = {
    {"SEGMENT", 0, 4},
    {"GLOBAL_FLAGS", 1, 4},
    {"SIZE", 2, 8},
    {"RUNTIME_ALLOC_ALLOWED", 5, 1},
    {"RUNTIME_ALLOC_GRANULE", 6, 8},
    {"RUNTIME_ALLOC_ALIGNMENT", 7, 8},
    {"ACCESSIBLE_BY_ALL", 15, 1},
    {"ALLOC_MAX_SIZE", 16, 8},
    {"RUNTIME_ALLOC_REC_GRANULE", 18, 8},
};

// The length of NAME is the attribute kIsaNameLength.
inline constexpr Attribute kIsaAttributes[] = {
    {"NAME", 1, 1, 0, true},
    {"MACHINE_MODELS", 5, 1, 2},
    {"PROFILES", 6, 1, 2},
    {"DEFAULT_FLOAT_ROUNDING_MODES", 7, 1, 3},
    {"BASE_PROFILE_DEFAULT_FLOAT_ROUNDING_MODES", 8, 1, 3},
    {"FAST_F16_OPERATION", 9, 1},
    {"WORKGROUP_MAX_DIM", 12, 2, 3},
    {"WORKGROUP_MAX_SIZE", 13, 4},
    {"GRID_MAX_DIM", 14, 4, 3},
    {"GRID_MAX_SIZE", 16, 8},
    {"FBARRIER_MAX_SIZE", 17, 4},
};
inline constexpr int kIsaNameLength = 0;  // HSA_ISA_INFO_NAME_LENGTH

// What stands before the target in an ISA's name.
inline constexpr std::string_view kIsaPrefix = "amdgcn-amd-amdhsa--";

using Visitor = int (*)(Handle, void*);
using GetInfo = Entry<int(Handle, int, void*)>;
using Iterate = Entry<int(Handle, Visitor, void*)>;

inline constexpr Entry<int()> kInit{"hsa_init"};
inline constexpr Entry<int()> kShutDown{"hsa_shut_down"};
inline constexpr Entry<int(int, const char**)> kStatusString{
    "hsa_status_string"};
inline constexpr Entry<int(int, void*)> kSystemGetInfo{"hsa_system_get_info"};
inline constexpr Entry<int(Visitor, void*)> kIterateAgents{
    "hsa_iterate_agents"};
inline constexpr GetInfo kAgentGetInfo{"hsa_agent_get_info"};
inline constexpr Iterate kIterateIsas{"hsa_agent_iterate_isas"};
inline constexpr GetInfo kIsaGetInfo{"hsa_isa_get_info_alt"};
inline constexpr Iterate kIteratePools{"hsa_amd_agent_iterate_memory_pools"};
inline constexpr GetInfo kPoolGetInfo{"hsa_amd_memory_pool_get_info"};

}  // namespace gputwin::abi::hsa

#endif  // GPUTWIN_SRC_ABI_HSA_H_
