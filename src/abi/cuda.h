// NVIDIA's CUDA driver API: cuda.h.

#ifndef GPUTWIN_SRC_ABI_CUDA_H_
#define GPUTWIN_SRC_ABI_CUDA_H_

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "src/abi/library.h"
#include "src/abi/parts.h"
#include "src/abi/statuses/cuda.h"

namespace gputwin::abi::cuda {

inline constexpr std::string_view kFiles[] = {"libcuda.so.1", "libcuda.so",
                                              "nvcuda.dll"};

// clang-format off
inline constexpr int kInvalidValue = 1;         // CUDA_ERROR_INVALID_VALUE
inline constexpr int kNotInitialized = 3;       // CUDA_ERROR_NOT_INITIALIZED
inline constexpr int kStubLibrary = 34;         // CUDA_ERROR_STUB_LIBRARY
inline constexpr int kNoDevice = 100;           // CUDA_ERROR_NO_DEVICE
inline constexpr int kInvalidDevice = 101;      // CUDA_ERROR_INVALID_DEVICE
inline constexpr int kNotSupported = 801;       // CUDA_ERROR_NOT_SUPPORTED
inline constexpr int kSystemNotReady = 802;     // CUDA_ERROR_SYSTEM_NOT_READY
inline constexpr int kDriverMismatch = 803;     // CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
inline constexpr int kCompatNotSupported = 804; // CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE
inline constexpr int kUnknown = 999;            // CUDA_ERROR_UNKNOWN

inline constexpr int kCapabilityMajor = 75;     // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
inline constexpr int kCapabilityMinor = 76;     // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
inline constexpr size_t kUuidSize = 16;         // sizeof(CUuuid)

inline constexpr Attribute kAttributes[] = {
    {"COMPUTE_CAPABILITY_MAJOR", kCapabilityMajor, {.fact = fact::kCapabilityMajor, .form = Form::kSigned}, Need::kTarget},
    {"COMPUTE_CAPABILITY_MINOR", kCapabilityMinor, {.fact = fact::kCapabilityMinor, .form = Form::kSigned}, Need::kTarget},
    {"INTEGRATED", 18, {.fact = fact::kIntegrated, .form = Form::kFlag}, Need::kIdentity},
    {"MULTIPROCESSOR_COUNT", 16, {.fact = fact::kComputeUnits}},
    {"CLOCK_RATE", 13, {.fact = fact::kClockMhz, .divisor = 1000}},
    {"MEMORY_CLOCK_RATE", 36, {.fact = fact::kMemoryClockMhz, .divisor = 1000}},
    {"MAX_SHARED_MEMORY_PER_BLOCK", 8, {.fact = fact::kSharedMemoryBytes}},
    {"WARP_SIZE", 10, {.fact = fact::kWavefrontSize}},
    {"L2_CACHE_SIZE", 38, {.fact = "cuda.l2_cache_bytes"}},
    {"GLOBAL_MEMORY_BUS_WIDTH", 37, {.fact = "cuda.memory_bus_width"}},
    {"MAX_THREADS_PER_BLOCK", 1, {.fact = "cuda.max_threads_per_block"}},
    {"MAX_BLOCK_DIM_X", 2, {.fact = "cuda.max_block_dim.0"}},
    {"MAX_BLOCK_DIM_Y", 3, {.fact = "cuda.max_block_dim.1"}},
    {"MAX_BLOCK_DIM_Z", 4, {.fact = "cuda.max_block_dim.2"}},
    {"MAX_GRID_DIM_X", 5, {.fact = "cuda.max_grid_dim.0"}},
    {"MAX_GRID_DIM_Y", 6, {.fact = "cuda.max_grid_dim.1"}},
    {"MAX_GRID_DIM_Z", 7, {.fact = "cuda.max_grid_dim.2"}},
    {"PCI_DOMAIN_ID", 50, {.fact = fact::kPciDomain}, Need::kNever},
    {"PCI_BUS_ID", 33, {.fact = fact::kPciBus}, Need::kNever},
    {"PCI_DEVICE_ID", 34, {.fact = fact::kPciSlot}, Need::kNever},
    {"TOTAL_CONSTANT_MEMORY", 9, {.fact = "cuda.constant_memory_bytes"}},
    {"MAX_REGISTERS_PER_BLOCK", 12, {.fact = "cuda.registers_per_block"}},
    {"MAX_REGISTERS_PER_MULTIPROCESSOR", 82, {.fact = "cuda.registers_per_unit"}},
    {"MAX_THREADS_PER_MULTIPROCESSOR", 39, {.fact = "cuda.threads_per_unit"}},
    {"MAX_SHARED_MEMORY_PER_MULTIPROCESSOR", 81, {.fact = "cuda.shared_bytes_per_unit"}},
    {"MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", 97, {.fact = "cuda.opt_in_shared_bytes"}},
    {"CAN_MAP_HOST_MEMORY", 19, {.fact = "cuda.maps_host_memory"}},
    {"COMPUTE_MODE", 20, {.fact = "cuda.compute_mode"}},
    {"CONCURRENT_KERNELS", 31, {.fact = "cuda.concurrent_kernels"}},
    {"UNIFIED_ADDRESSING", 41, {.fact = "cuda.unified_addressing"}},
    {"MANAGED_MEMORY", 83, {.fact = "cuda.managed_memory"}},
    {"MAX_PITCH", 11, {.fact = "cuda.max_pitch_bytes"}},
    {"TEXTURE_ALIGNMENT", 14, {.fact = "cuda.texture_alignment"}},
    {"KERNEL_EXEC_TIMEOUT", 17, {.fact = "cuda.kernel_timeout"}},
    {"ECC_ENABLED", 32, {.fact = "cuda.ecc"}},
    {"ASYNC_ENGINE_COUNT", 40, {.fact = "cuda.copy_engines"}},
    {"COMPUTE_PREEMPTION_SUPPORTED", 90, {.fact = "cuda.preemption"}},
    {"COOPERATIVE_LAUNCH", 95, {.fact = "cuda.cooperative_launch"}},

    // A driver refuses those that are newer than itself.
    {"GPU_OVERLAP", 15, {.fact = "cuda.gpu_overlap"}, Need::kOptional},
    {"MAXIMUM_TEXTURE1D_WIDTH", 21, {.fact = "cuda.max_texture1d_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_WIDTH", 22, {.fact = "cuda.max_texture2d_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_HEIGHT", 23, {.fact = "cuda.max_texture2d_height"}, Need::kOptional},
    {"MAXIMUM_TEXTURE3D_WIDTH", 24, {.fact = "cuda.max_texture3d_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURE3D_HEIGHT", 25, {.fact = "cuda.max_texture3d_height"}, Need::kOptional},
    {"MAXIMUM_TEXTURE3D_DEPTH", 26, {.fact = "cuda.max_texture3d_depth"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_LAYERED_WIDTH", 27, {.fact = "cuda.max_texture2d_layered_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_LAYERED_HEIGHT", 28, {.fact = "cuda.max_texture2d_layered_height"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_LAYERED_LAYERS", 29, {.fact = "cuda.max_texture2d_layered_layers"}, Need::kOptional},
    {"SURFACE_ALIGNMENT", 30, {.fact = "cuda.surface_alignment"}, Need::kOptional},
    {"TCC_DRIVER", 35, {.fact = "cuda.tcc_driver"}, Need::kOptional},
    {"MAXIMUM_TEXTURE1D_LAYERED_WIDTH", 42, {.fact = "cuda.max_texture1d_layered_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURE1D_LAYERED_LAYERS", 43, {.fact = "cuda.max_texture1d_layered_layers"}, Need::kOptional},
    {"CAN_TEX2D_GATHER", 44, {.fact = "cuda.can_tex2d_gather"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_GATHER_WIDTH", 45, {.fact = "cuda.max_texture2d_gather_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_GATHER_HEIGHT", 46, {.fact = "cuda.max_texture2d_gather_height"}, Need::kOptional},
    {"MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE", 47, {.fact = "cuda.max_texture3d_width_alternate"}, Need::kOptional},
    {"MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE", 48, {.fact = "cuda.max_texture3d_height_alternate"}, Need::kOptional},
    {"MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE", 49, {.fact = "cuda.max_texture3d_depth_alternate"}, Need::kOptional},
    {"TEXTURE_PITCH_ALIGNMENT", 51, {.fact = "cuda.texture_pitch_alignment"}, Need::kOptional},
    {"MAXIMUM_TEXTURECUBEMAP_WIDTH", 52, {.fact = "cuda.max_texturecubemap_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH", 53, {.fact = "cuda.max_texturecubemap_layered_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS", 54, {.fact = "cuda.max_texturecubemap_layered_layers"}, Need::kOptional},
    {"MAXIMUM_SURFACE1D_WIDTH", 55, {.fact = "cuda.max_surface1d_width"}, Need::kOptional},
    {"MAXIMUM_SURFACE2D_WIDTH", 56, {.fact = "cuda.max_surface2d_width"}, Need::kOptional},
    {"MAXIMUM_SURFACE2D_HEIGHT", 57, {.fact = "cuda.max_surface2d_height"}, Need::kOptional},
    {"MAXIMUM_SURFACE3D_WIDTH", 58, {.fact = "cuda.max_surface3d_width"}, Need::kOptional},
    {"MAXIMUM_SURFACE3D_HEIGHT", 59, {.fact = "cuda.max_surface3d_height"}, Need::kOptional},
    {"MAXIMUM_SURFACE3D_DEPTH", 60, {.fact = "cuda.max_surface3d_depth"}, Need::kOptional},
    {"MAXIMUM_SURFACE1D_LAYERED_WIDTH", 61, {.fact = "cuda.max_surface1d_layered_width"}, Need::kOptional},
    {"MAXIMUM_SURFACE1D_LAYERED_LAYERS", 62, {.fact = "cuda.max_surface1d_layered_layers"}, Need::kOptional},
    {"MAXIMUM_SURFACE2D_LAYERED_WIDTH", 63, {.fact = "cuda.max_surface2d_layered_width"}, Need::kOptional},
    {"MAXIMUM_SURFACE2D_LAYERED_HEIGHT", 64, {.fact = "cuda.max_surface2d_layered_height"}, Need::kOptional},
    {"MAXIMUM_SURFACE2D_LAYERED_LAYERS", 65, {.fact = "cuda.max_surface2d_layered_layers"}, Need::kOptional},
    {"MAXIMUM_SURFACECUBEMAP_WIDTH", 66, {.fact = "cuda.max_surfacecubemap_width"}, Need::kOptional},
    {"MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH", 67, {.fact = "cuda.max_surfacecubemap_layered_width"}, Need::kOptional},
    {"MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS", 68, {.fact = "cuda.max_surfacecubemap_layered_layers"}, Need::kOptional},
    {"MAXIMUM_TEXTURE1D_LINEAR_WIDTH", 69, {.fact = "cuda.max_texture1d_linear_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_LINEAR_WIDTH", 70, {.fact = "cuda.max_texture2d_linear_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_LINEAR_HEIGHT", 71, {.fact = "cuda.max_texture2d_linear_height"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_LINEAR_PITCH", 72, {.fact = "cuda.max_texture2d_linear_pitch"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH", 73, {.fact = "cuda.max_texture2d_mipmapped_width"}, Need::kOptional},
    {"MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT", 74, {.fact = "cuda.max_texture2d_mipmapped_height"}, Need::kOptional},
    {"MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH", 77, {.fact = "cuda.max_texture1d_mipmapped_width"}, Need::kOptional},
    {"STREAM_PRIORITIES_SUPPORTED", 78, {.fact = "cuda.stream_priorities_supported"}, Need::kOptional},
    {"GLOBAL_L1_CACHE_SUPPORTED", 79, {.fact = "cuda.global_l1_cache_supported"}, Need::kOptional},
    {"LOCAL_L1_CACHE_SUPPORTED", 80, {.fact = "cuda.local_l1_cache_supported"}, Need::kOptional},
    {"MULTI_GPU_BOARD", 84, {.fact = "cuda.multi_gpu_board"}, Need::kOptional},
    {"MULTI_GPU_BOARD_GROUP_ID", 85, {.fact = "cuda.multi_gpu_board_group_id"}, Need::kOptional},
    {"HOST_NATIVE_ATOMIC_SUPPORTED", 86, {.fact = "cuda.host_native_atomic_supported"}, Need::kOptional},
    {"SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO", 87, {.fact = "cuda.single_to_double_precision_perf_ratio"}, Need::kOptional},
    {"PAGEABLE_MEMORY_ACCESS", 88, {.fact = "cuda.pageable_memory_access"}, Need::kOptional},
    {"CONCURRENT_MANAGED_ACCESS", 89, {.fact = "cuda.concurrent_managed_access"}, Need::kOptional},
    {"CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM", 91, {.fact = "cuda.can_use_host_pointer_for_registered_mem"}, Need::kOptional},
    {"CAN_USE_STREAM_MEM_OPS_V1", 92, {.fact = "cuda.can_use_stream_mem_ops_v1"}, Need::kOptional},
    {"CAN_USE_64_BIT_STREAM_MEM_OPS_V1", 93, {.fact = "cuda.can_use_64_bit_stream_mem_ops_v1"}, Need::kOptional},
    {"CAN_USE_STREAM_WAIT_VALUE_NOR_V1", 94, {.fact = "cuda.can_use_stream_wait_value_nor_v1"}, Need::kOptional},
    {"COOPERATIVE_MULTI_DEVICE_LAUNCH", 96, {.fact = "cuda.cooperative_multi_device_launch"}, Need::kOptional},
    {"CAN_FLUSH_REMOTE_WRITES", 98, {.fact = "cuda.can_flush_remote_writes"}, Need::kOptional},
    {"HOST_REGISTER_SUPPORTED", 99, {.fact = "cuda.host_register_supported"}, Need::kOptional},
    {"PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES", 100, {.fact = "cuda.pageable_memory_access_uses_host_page_tables"}, Need::kOptional},
    {"DIRECT_MANAGED_MEM_ACCESS_FROM_HOST", 101, {.fact = "cuda.direct_managed_mem_access_from_host"}, Need::kOptional},
    {"VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", 102, {.fact = "cuda.virtual_memory_management_supported"}, Need::kOptional},
    {"HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED", 103, {.fact = "cuda.handle_type_posix_file_descriptor_supported"}, Need::kOptional},
    {"HANDLE_TYPE_WIN32_HANDLE_SUPPORTED", 104, {.fact = "cuda.handle_type_win32_handle_supported"}, Need::kOptional},
    {"HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED", 105, {.fact = "cuda.handle_type_win32_kmt_handle_supported"}, Need::kOptional},
    {"MAX_BLOCKS_PER_MULTIPROCESSOR", 106, {.fact = "cuda.max_blocks_per_multiprocessor"}, Need::kOptional},
    {"GENERIC_COMPRESSION_SUPPORTED", 107, {.fact = "cuda.generic_compression_supported"}, Need::kOptional},
    {"MAX_PERSISTING_L2_CACHE_SIZE", 108, {.fact = "cuda.max_persisting_l2_cache_size"}, Need::kOptional},
    {"MAX_ACCESS_POLICY_WINDOW_SIZE", 109, {.fact = "cuda.max_access_policy_window_size"}, Need::kOptional},
    {"GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED", 110, {.fact = "cuda.gpu_direct_rdma_with_cuda_vmm_supported"}, Need::kOptional},
    {"RESERVED_SHARED_MEMORY_PER_BLOCK", 111, {.fact = "cuda.reserved_shared_memory_per_block"}, Need::kOptional},
    {"SPARSE_CUDA_ARRAY_SUPPORTED", 112, {.fact = "cuda.sparse_cuda_array_supported"}, Need::kOptional},
    {"READ_ONLY_HOST_REGISTER_SUPPORTED", 113, {.fact = "cuda.read_only_host_register_supported"}, Need::kOptional},
    {"TIMELINE_SEMAPHORE_INTEROP_SUPPORTED", 114, {.fact = "cuda.timeline_semaphore_interop_supported"}, Need::kOptional},
    {"MEMORY_POOLS_SUPPORTED", 115, {.fact = "cuda.memory_pools_supported"}, Need::kOptional},
    {"GPU_DIRECT_RDMA_SUPPORTED", 116, {.fact = "cuda.gpu_direct_rdma_supported"}, Need::kOptional},
    {"GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS", 117, {.fact = "cuda.gpu_direct_rdma_flush_writes_options"}, Need::kOptional},
    {"GPU_DIRECT_RDMA_WRITES_ORDERING", 118, {.fact = "cuda.gpu_direct_rdma_writes_ordering"}, Need::kOptional},
    {"MEMPOOL_SUPPORTED_HANDLE_TYPES", 119, {.fact = "cuda.mempool_supported_handle_types"}, Need::kOptional},
    {"CLUSTER_LAUNCH", 120, {.fact = "cuda.cluster_launch"}, Need::kOptional},
    {"DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED", 121, {.fact = "cuda.deferred_mapping_cuda_array_supported"}, Need::kOptional},
    {"CAN_USE_64_BIT_STREAM_MEM_OPS", 122, {.fact = "cuda.can_use_64_bit_stream_mem_ops"}, Need::kOptional},
    {"CAN_USE_STREAM_WAIT_VALUE_NOR", 123, {.fact = "cuda.can_use_stream_wait_value_nor"}, Need::kOptional},
    {"DMA_BUF_SUPPORTED", 124, {.fact = "cuda.dma_buf_supported"}, Need::kOptional},
    {"IPC_EVENT_SUPPORTED", 125, {.fact = "cuda.ipc_event_supported"}, Need::kOptional},
    {"MEM_SYNC_DOMAIN_COUNT", 126, {.fact = "cuda.mem_sync_domain_count"}, Need::kOptional},
    {"TENSOR_MAP_ACCESS_SUPPORTED", 127, {.fact = "cuda.tensor_map_access_supported"}, Need::kOptional},
    {"HANDLE_TYPE_FABRIC_SUPPORTED", 128, {.fact = "cuda.handle_type_fabric_supported"}, Need::kOptional},
    {"UNIFIED_FUNCTION_POINTERS", 129, {.fact = "cuda.unified_function_pointers"}, Need::kOptional},
    {"NUMA_CONFIG", 130, {.fact = "cuda.numa_config"}, Need::kOptional},
    {"NUMA_ID", 131, {.fact = "cuda.numa_id", .form = Form::kSigned}, Need::kOptional},
    {"MULTICAST_SUPPORTED", 132, {.fact = "cuda.multicast_supported"}, Need::kOptional},
    {"MPS_ENABLED", 133, {.fact = "cuda.mps_enabled"}, Need::kOptional},
    {"HOST_NUMA_ID", 134, {.fact = "cuda.host_numa_id", .form = Form::kSigned}, Need::kOptional},
    {"D3D12_CIG_SUPPORTED", 135, {.fact = "cuda.d3d12_cig_supported"}, Need::kOptional},
    {"MEM_DECOMPRESS_ALGORITHM_MASK", 136, {.fact = "cuda.mem_decompress_algorithm_mask"}, Need::kOptional},
    {"MEM_DECOMPRESS_MAXIMUM_LENGTH", 137, {.fact = "cuda.mem_decompress_max_length"}, Need::kOptional},
    {"VULKAN_CIG_SUPPORTED", 138, {.fact = "cuda.vulkan_cig_supported"}, Need::kOptional},
    {"GPU_PCI_DEVICE_ID", 139, {.fact = "cuda.gpu_pci_device_id"}, Need::kOptional},
    {"GPU_PCI_SUBSYSTEM_ID", 140, {.fact = "cuda.gpu_pci_subsystem_id"}, Need::kOptional},
    {"HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", 141, {.fact = "cuda.host_numa_virtual_memory_management_supported"}, Need::kOptional},
    {"HOST_NUMA_MEMORY_POOLS_SUPPORTED", 142, {.fact = "cuda.host_numa_memory_pools_supported"}, Need::kOptional},
    {"HOST_NUMA_MULTINODE_IPC_SUPPORTED", 143, {.fact = "cuda.host_numa_multinode_ipc_supported"}, Need::kOptional},
    {"HOST_MEMORY_POOLS_SUPPORTED", 144, {.fact = "cuda.host_memory_pools_supported"}, Need::kOptional},
    {"HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED", 145, {.fact = "cuda.host_virtual_memory_management_supported"}, Need::kOptional},
    {"HOST_ALLOC_DMA_BUF_SUPPORTED", 146, {.fact = "cuda.host_alloc_dma_buf_supported"}, Need::kOptional},
    {"ONLY_PARTIAL_HOST_NATIVE_ATOMIC_SUPPORTED", 147, {.fact = "cuda.only_partial_host_native_atomic_supported"}, Need::kOptional},
    {"ATOMIC_REDUCTION_SUPPORTED", 148, {.fact = "cuda.atomic_reduction_supported"}, Need::kOptional},
};
inline constexpr Range kCapturedAttributes[] = {{1, 160}};

using Gpu = HandleOf<int>;

inline constexpr Query<Flags<0>> kInit({
    .name = "cuInit", .privacy = Privacy::kNone, .use = Row::Use::kStart});
inline constexpr Query<Out<int>> kGetCount({
    .name = "cuDeviceGetCount", .privacy = Privacy::kNone, .use = Row::Use::kCount});
inline constexpr Query<Out<int>, Index<int>> kDeviceGet({
    .name = "cuDeviceGet", .privacy = Privacy::kNone, .use = Row::Use::kHandle});
inline constexpr Query<Out<int>> kDriverGetVersion({
    .name = "cuDriverGetVersion", .privacy = Privacy::kNone,
    .fact = fact::kCudaVersion, .form = Form::kNonZero, .need = Need::kIdentity, .works_before_start = true});
inline constexpr Query<TextOut, TextSize<int>, Gpu> kGetName({
    .name = "cuDeviceGetName", .privacy = Privacy::kNone,
    .fact = fact::kProduct, .need = Need::kIdentity});
inline constexpr Query<TextOut, TextSize<int>, Gpu> kGetPciBusId({
    .name = "cuDeviceGetPCIBusId", .privacy = Privacy::kNone,
    .fact = fact::kPciAddress, .form = Form::kPciText, .need = Need::kIdentity});
// The second version tells MIG instances apart; drivers before 11.4 lack it.
inline constexpr Query<BytesOut<kUuidSize>, Gpu> kGetUuidV2({
    .name = "cuDeviceGetUuid_v2", .privacy = Privacy::kUuid,
    .fact = fact::kUuid, .form = Form::kNvidiaUuid, .need = Need::kIdentity, .has_fallback = true});
inline constexpr Query<BytesOut<kUuidSize>, Gpu> kGetUuid({
    .name = "cuDeviceGetUuid", .privacy = Privacy::kUuid,
    .fact = fact::kUuid, .form = Form::kNvidiaUuid, .need = Need::kIdentity});
inline constexpr Query<Out<size_t>, Gpu> kTotalMem({
    .name = "cuDeviceTotalMem_v2", .privacy = Privacy::kNone,
    .fact = fact::kMemoryBytes, .need = Need::kDetail});
inline constexpr Query<Out<int>, AttributeId, Gpu> kGetAttribute({
    .name = "cuDeviceGetAttribute", .privacy = Privacy::kNone,
    .attributes = kAttributes, .captured_attributes = kCapturedAttributes, .need = Need::kDetail});
inline constexpr Entry<int(int, const char**)> kGetErrorName{"cuGetErrorName"};
inline constexpr Entry<int(int, const char**)> kGetErrorString{"cuGetErrorString"};

inline constexpr Row kRows[] = {
    kInit, kGetCount, kDeviceGet, kDriverGetVersion,
    kGetName, kGetPciBusId, kGetUuidV2, kGetUuid, kTotalMem, kGetAttribute,
    RowOf(kGetErrorString, Row::Use::kStatusText),
    RowOf(kGetErrorName, Row::Use::kStatusName),
};
// clang-format on

// The key of an attribute's fact, which is checked as the program compiles.
struct NumberKey : Key<uint64_t> {
  consteval NumberKey(const char* text) : Key{text} {
    if (std::ranges::none_of(kAttributes, [this](const Attribute& row) {
          return row.value.fact.name == name;
        })) {
      NoRowHasThisName();
    }
  }
};

inline constexpr VendorLibrary kLibrary{
    .id = source::kCuda,
    .files = kFiles,
    .vendor = Vendor::kNvidia,
    .role = VendorLibrary::Role::kCompute,
    .rows = kRows,
    .statuses = kStatuses,
    .refusals = {.invalid_device = kInvalidDevice,
                 .invalid_argument = kInvalidValue,
                 .not_supported = kNotSupported,
                 .not_started = kNotInitialized}};

}  // namespace gputwin::abi::cuda

#endif  // GPUTWIN_SRC_ABI_CUDA_H_
