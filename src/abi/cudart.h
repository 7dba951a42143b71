// NVIDIA's CUDA runtime API, versions 12 and 13: cuda_runtime_api.h.

#ifndef GPUTWIN_SRC_ABI_CUDART_H_
#define GPUTWIN_SRC_ABI_CUDART_H_

#include <cstddef>
#include <string_view>

#include "src/abi/status.h"

namespace gputwin::abi::cudart {

// clang-format off
inline constexpr int kInvalidValue = 1;          // cudaErrorInvalidValue
inline constexpr int kInsufficientDriver = 35;   // cudaErrorInsufficientDriver
inline constexpr int kInvalidDirection = 21;     // cudaErrorInvalidMemcpyDirection
inline constexpr int kNotSupported = 801;        // cudaErrorNotSupported

inline constexpr int kHostToDevice = 1;          // cudaMemcpyHostToDevice
inline constexpr int kDeviceToHost = 2;          // cudaMemcpyDeviceToHost
inline constexpr int kDeviceToDevice = 3;        // cudaMemcpyDeviceToDevice
inline constexpr int kAnyDirection = 4;          // cudaMemcpyDefault
inline constexpr int kUnregistered = 0;          // cudaMemoryTypeUnregistered
inline constexpr int kManaged = 3;               // cudaMemoryTypeManaged
inline constexpr int kNoDeviceId = -2;           // cudaInvalidDeviceId

inline constexpr size_t kNameSize = 256;         // sizeof(cudaDeviceProp::name)
inline constexpr size_t kUuidAt = 256;           // offsetof(cudaDeviceProp, uuid)
inline constexpr size_t kTotalMemoryAt = 288;    // offsetof(cudaDeviceProp, totalGlobalMem)

// The runtime has the driver's statuses, with the same texts and with their
// names in its own spelling. These are the exceptions.
inline constexpr Status kOwnStatuses[] = {
    {35, "cudaErrorInsufficientDriver", "CUDA driver version is insufficient for CUDA runtime version"},
    {21, "cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"},
    {2, "cudaErrorMemoryAllocation"},
    {3, "cudaErrorInitializationError"},
    {4, "cudaErrorCudartUnloading"},
    {46, "cudaErrorDevicesUnavailable"},
    {200, "cudaErrorInvalidKernelImage"},
    {201, "cudaErrorDeviceUninitialized"},
    {205, "cudaErrorMapBufferObjectFailed"},
    {206, "cudaErrorUnmapBufferObjectFailed"},
    {209, "cudaErrorNoKernelImageForDevice"},
    {214, "cudaErrorECCUncorrectable"},
    {216, "cudaErrorDeviceAlreadyInUse"},
    {225, "cudaErrorUnsupportedDevSideSync"},
    {400, "cudaErrorInvalidResourceHandle"},
    {500, "cudaErrorSymbolNotFound"},
    {708, "cudaErrorSetOnActiveProcess"},
    {719, "cudaErrorLaunchFailure"},
};
inline constexpr int kDriverOnlyStatuses[] = {202, 916};
// clang-format on

// The start of cudaPointerAttributes, which is longer in CUDA 13.
struct PointerAttributes {  // cudaPointerAttributes
  int type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

inline constexpr size_t kAbsent = 0;

struct ByVersion {
  size_t v12;
  size_t v13;

  constexpr size_t in(int major) const { return major == 12 ? v12 : v13; }
};

inline constexpr ByVersion kPropertiesSize{1032, 1008};

// A member of cudaDeviceProp that repeats one of the driver's attributes. An
// array repeats consecutive attributes.
struct Member {
  std::string_view name;
  size_t size;  // Of each element.
  int count;
  ByVersion offset;
  std::string_view attribute_name;  // Without "CU_DEVICE_ATTRIBUTE_".
  int attribute;
};

// clang-format off
inline constexpr Member kMembers[] = {
    {"sharedMemPerBlock", 8, 1, {296, 296}, "MAX_SHARED_MEMORY_PER_BLOCK", 8},
    {"regsPerBlock", 4, 1, {304, 304}, "MAX_REGISTERS_PER_BLOCK", 12},
    {"warpSize", 4, 1, {308, 308}, "WARP_SIZE", 10},
    {"memPitch", 8, 1, {312, 312}, "MAX_PITCH", 11},
    {"maxThreadsPerBlock", 4, 1, {320, 320}, "MAX_THREADS_PER_BLOCK", 1},
    {"maxThreadsDim", 4, 3, {324, 324}, "MAX_BLOCK_DIM_X", 2},
    {"maxGridSize", 4, 3, {336, 336}, "MAX_GRID_DIM_X", 5},
    {"clockRate", 4, 1, {348, kAbsent}, "CLOCK_RATE", 13},
    {"totalConstMem", 8, 1, {352, 352}, "TOTAL_CONSTANT_MEMORY", 9},
    {"major", 4, 1, {360, 360}, "COMPUTE_CAPABILITY_MAJOR", 75},
    {"minor", 4, 1, {364, 364}, "COMPUTE_CAPABILITY_MINOR", 76},
    {"textureAlignment", 8, 1, {368, 368}, "TEXTURE_ALIGNMENT", 14},
    {"texturePitchAlignment", 8, 1, {376, 376}, "TEXTURE_PITCH_ALIGNMENT", 51},
    {"deviceOverlap", 4, 1, {384, kAbsent}, "GPU_OVERLAP", 15},
    {"multiProcessorCount", 4, 1, {388, 384}, "MULTIPROCESSOR_COUNT", 16},
    {"kernelExecTimeoutEnabled", 4, 1, {392, kAbsent}, "KERNEL_EXEC_TIMEOUT", 17},
    {"integrated", 4, 1, {396, 388}, "INTEGRATED", 18},
    {"canMapHostMemory", 4, 1, {400, 392}, "CAN_MAP_HOST_MEMORY", 19},
    {"computeMode", 4, 1, {404, kAbsent}, "COMPUTE_MODE", 20},
    {"maxTexture1D", 4, 1, {408, 396}, "MAXIMUM_TEXTURE1D_WIDTH", 21},
    {"maxTexture1DMipmap", 4, 1, {412, 400}, "MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH", 77},
    {"maxTexture1DLinear", 4, 1, {416, kAbsent}, "MAXIMUM_TEXTURE1D_LINEAR_WIDTH", 69},
    {"maxTexture2D", 4, 2, {420, 404}, "MAXIMUM_TEXTURE2D_WIDTH", 22},
    {"maxTexture2DMipmap", 4, 2, {428, 412}, "MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH", 73},
    {"maxTexture2DLinear", 4, 3, {436, 420}, "MAXIMUM_TEXTURE2D_LINEAR_WIDTH", 70},
    {"maxTexture2DGather", 4, 2, {448, 432}, "MAXIMUM_TEXTURE2D_GATHER_WIDTH", 45},
    {"maxTexture3D", 4, 3, {456, 440}, "MAXIMUM_TEXTURE3D_WIDTH", 24},
    {"maxTexture3DAlt", 4, 3, {468, 452}, "MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE", 47},
    {"maxTextureCubemap", 4, 1, {480, 464}, "MAXIMUM_TEXTURECUBEMAP_WIDTH", 52},
    {"maxTexture1DLayered", 4, 2, {484, 468}, "MAXIMUM_TEXTURE1D_LAYERED_WIDTH", 42},
    {"maxTexture2DLayered", 4, 3, {492, 476}, "MAXIMUM_TEXTURE2D_LAYERED_WIDTH", 27},
    {"maxTextureCubemapLayered", 4, 2, {504, 488}, "MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH", 53},
    {"maxSurface1D", 4, 1, {512, 496}, "MAXIMUM_SURFACE1D_WIDTH", 55},
    {"maxSurface2D", 4, 2, {516, 500}, "MAXIMUM_SURFACE2D_WIDTH", 56},
    {"maxSurface3D", 4, 3, {524, 508}, "MAXIMUM_SURFACE3D_WIDTH", 58},
    {"maxSurface1DLayered", 4, 2, {536, 520}, "MAXIMUM_SURFACE1D_LAYERED_WIDTH", 61},
    {"maxSurface2DLayered", 4, 3, {544, 528}, "MAXIMUM_SURFACE2D_LAYERED_WIDTH", 63},
    {"maxSurfaceCubemap", 4, 1, {556, 540}, "MAXIMUM_SURFACECUBEMAP_WIDTH", 66},
    {"maxSurfaceCubemapLayered", 4, 2, {560, 544}, "MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH", 67},
    {"surfaceAlignment", 8, 1, {568, 552}, "SURFACE_ALIGNMENT", 30},
    {"concurrentKernels", 4, 1, {576, 560}, "CONCURRENT_KERNELS", 31},
    {"ECCEnabled", 4, 1, {580, 564}, "ECC_ENABLED", 32},
    {"pciBusID", 4, 1, {584, 568}, "PCI_BUS_ID", 33},
    {"pciDeviceID", 4, 1, {588, 572}, "PCI_DEVICE_ID", 34},
    {"pciDomainID", 4, 1, {592, 576}, "PCI_DOMAIN_ID", 50},
    {"tccDriver", 4, 1, {596, 580}, "TCC_DRIVER", 35},
    {"asyncEngineCount", 4, 1, {600, 584}, "ASYNC_ENGINE_COUNT", 40},
    {"unifiedAddressing", 4, 1, {604, 588}, "UNIFIED_ADDRESSING", 41},
    {"memoryClockRate", 4, 1, {608, kAbsent}, "MEMORY_CLOCK_RATE", 36},
    {"memoryBusWidth", 4, 1, {612, 592}, "GLOBAL_MEMORY_BUS_WIDTH", 37},
    {"l2CacheSize", 4, 1, {616, 596}, "L2_CACHE_SIZE", 38},
    {"persistingL2CacheMaxSize", 4, 1, {620, 600}, "MAX_PERSISTING_L2_CACHE_SIZE", 108},
    {"maxThreadsPerMultiProcessor", 4, 1, {624, 604}, "MAX_THREADS_PER_MULTIPROCESSOR", 39},
    {"streamPrioritiesSupported", 4, 1, {628, 608}, "STREAM_PRIORITIES_SUPPORTED", 78},
    {"globalL1CacheSupported", 4, 1, {632, 612}, "GLOBAL_L1_CACHE_SUPPORTED", 79},
    {"localL1CacheSupported", 4, 1, {636, 616}, "LOCAL_L1_CACHE_SUPPORTED", 80},
    {"sharedMemPerMultiprocessor", 8, 1, {640, 624}, "MAX_SHARED_MEMORY_PER_MULTIPROCESSOR", 81},
    {"regsPerMultiprocessor", 4, 1, {648, 632}, "MAX_REGISTERS_PER_MULTIPROCESSOR", 82},
    {"managedMemory", 4, 1, {652, 636}, "MANAGED_MEMORY", 83},
    {"isMultiGpuBoard", 4, 1, {656, 640}, "MULTI_GPU_BOARD", 84},
    {"multiGpuBoardGroupID", 4, 1, {660, 644}, "MULTI_GPU_BOARD_GROUP_ID", 85},
    {"hostNativeAtomicSupported", 4, 1, {664, 648}, "HOST_NATIVE_ATOMIC_SUPPORTED", 86},
    {"singleToDoublePrecisionPerfRatio", 4, 1, {668, kAbsent}, "SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO", 87},
    {"pageableMemoryAccess", 4, 1, {672, 652}, "PAGEABLE_MEMORY_ACCESS", 88},
    {"concurrentManagedAccess", 4, 1, {676, 656}, "CONCURRENT_MANAGED_ACCESS", 89},
    {"computePreemptionSupported", 4, 1, {680, 660}, "COMPUTE_PREEMPTION_SUPPORTED", 90},
    {"canUseHostPointerForRegisteredMem", 4, 1, {684, 664}, "CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM", 91},
    {"cooperativeLaunch", 4, 1, {688, 668}, "COOPERATIVE_LAUNCH", 95},
    {"cooperativeMultiDeviceLaunch", 4, 1, {692, kAbsent}, "COOPERATIVE_MULTI_DEVICE_LAUNCH", 96},
    {"sharedMemPerBlockOptin", 8, 1, {696, 672}, "MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", 97},
    {"pageableMemoryAccessUsesHostPageTables", 4, 1, {704, 680}, "PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES", 100},
    {"directManagedMemAccessFromHost", 4, 1, {708, 684}, "DIRECT_MANAGED_MEM_ACCESS_FROM_HOST", 101},
    {"maxBlocksPerMultiProcessor", 4, 1, {712, 688}, "MAX_BLOCKS_PER_MULTIPROCESSOR", 106},
    {"accessPolicyMaxWindowSize", 4, 1, {716, 692}, "MAX_ACCESS_POLICY_WINDOW_SIZE", 109},
    {"reservedSharedMemPerBlock", 8, 1, {720, 696}, "RESERVED_SHARED_MEMORY_PER_BLOCK", 111},
    {"hostRegisterSupported", 4, 1, {728, 704}, "HOST_REGISTER_SUPPORTED", 99},
    {"sparseCudaArraySupported", 4, 1, {732, 708}, "SPARSE_CUDA_ARRAY_SUPPORTED", 112},
    {"hostRegisterReadOnlySupported", 4, 1, {736, 712}, "READ_ONLY_HOST_REGISTER_SUPPORTED", 113},
    {"timelineSemaphoreInteropSupported", 4, 1, {740, 716}, "TIMELINE_SEMAPHORE_INTEROP_SUPPORTED", 114},
    {"memoryPoolsSupported", 4, 1, {744, 720}, "MEMORY_POOLS_SUPPORTED", 115},
    {"gpuDirectRDMASupported", 4, 1, {748, 724}, "GPU_DIRECT_RDMA_SUPPORTED", 116},
    {"gpuDirectRDMAFlushWritesOptions", 4, 1, {752, 728}, "GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS", 117},
    {"gpuDirectRDMAWritesOrdering", 4, 1, {756, 732}, "GPU_DIRECT_RDMA_WRITES_ORDERING", 118},
    {"memoryPoolSupportedHandleTypes", 4, 1, {760, 736}, "MEMPOOL_SUPPORTED_HANDLE_TYPES", 119},
    {"deferredMappingCudaArraySupported", 4, 1, {764, 740}, "DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED", 121},
    {"ipcEventSupported", 4, 1, {768, 744}, "IPC_EVENT_SUPPORTED", 125},
    {"clusterLaunch", 4, 1, {772, 748}, "CLUSTER_LAUNCH", 120},
    {"unifiedFunctionPointers", 4, 1, {776, 752}, "UNIFIED_FUNCTION_POINTERS", 129},
    {"deviceNumaConfig", 4, 1, {kAbsent, 756}, "NUMA_CONFIG", 130},
    {"deviceNumaId", 4, 1, {kAbsent, 760}, "NUMA_ID", 131},
    {"mpsEnabled", 4, 1, {kAbsent, 764}, "MPS_ENABLED", 133},
    {"hostNumaId", 4, 1, {kAbsent, 768}, "HOST_NUMA_ID", 134},
    {"gpuPciDeviceID", 4, 1, {kAbsent, 772}, "GPU_PCI_DEVICE_ID", 139},
    {"gpuPciSubsystemID", 4, 1, {kAbsent, 776}, "GPU_PCI_SUBSYSTEM_ID", 140},
    {"hostNumaMultinodeIpcSupported", 4, 1, {kAbsent, 780}, "HOST_NUMA_MULTINODE_IPC_SUPPORTED", 143},
};
// clang-format on

}  // namespace gputwin::abi::cudart

#endif  // GPUTWIN_SRC_ABI_CUDART_H_
