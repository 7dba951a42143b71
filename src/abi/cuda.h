// NVIDIA's CUDA driver API: cuda.h.

#ifndef GPUTWIN_SRC_ABI_CUDA_H_
#define GPUTWIN_SRC_ABI_CUDA_H_

#include <cstddef>
#include <string_view>

#include "src/abi/abi.h"

namespace gputwin::abi::cuda {

inline constexpr std::string_view kFiles[] = {"libcuda.so.1", "libcuda.so",
                                              "nvcuda.dll"};
inline constexpr LibraryNames kLibrary{"cuda", kFiles};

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

// The attributes for Y and Z follow the one for X.
inline constexpr int kMaxThreadsPerBlock = 1;   // CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK
inline constexpr int kMaxBlockDimX = 2;         // CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X
inline constexpr int kMaxGridDimX = 5;          // CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X
inline constexpr int kSharedMemoryPerBlock = 8; // CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK
inline constexpr int kWarpSize = 10;            // CU_DEVICE_ATTRIBUTE_WARP_SIZE
inline constexpr int kClockRate = 13;           // CU_DEVICE_ATTRIBUTE_CLOCK_RATE
inline constexpr int kMultiprocessorCount = 16; // CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT
inline constexpr int kIntegrated = 18;          // CU_DEVICE_ATTRIBUTE_INTEGRATED
inline constexpr int kPciBusId = 33;            // CU_DEVICE_ATTRIBUTE_PCI_BUS_ID
inline constexpr int kPciDeviceId = 34;         // CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID
inline constexpr int kMemoryClockRate = 36;     // CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE
inline constexpr int kMemoryBusWidth = 37;      // CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH
inline constexpr int kL2CacheSize = 38;         // CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE
inline constexpr int kPciDomainId = 50;         // CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID
inline constexpr int kCapabilityMajor = 75;     // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
inline constexpr int kCapabilityMinor = 76;     // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
// clang-format on

inline constexpr size_t kUuidSize = 16;  // sizeof(CUuuid)

inline constexpr Entry<int(unsigned)> kInit{"cuInit"};
inline constexpr Entry<int(int*)> kDriverGetVersion{"cuDriverGetVersion"};
inline constexpr Entry<int(int*)> kGetCount{"cuDeviceGetCount"};
inline constexpr Entry<int(int*, int)> kDeviceGet{"cuDeviceGet"};
inline constexpr Entry<int(int*, int, int)> kGetAttribute{
    "cuDeviceGetAttribute"};
inline constexpr Entry<int(char*, int, int)> kGetName{"cuDeviceGetName"};
inline constexpr Entry<int(char*, int, int)> kGetPciBusId{
    "cuDeviceGetPCIBusId"};
// The second form tells MIG instances apart; drivers before 11.4 lack it.
inline constexpr Entry<int(void*, int)> kGetUuid{"cuDeviceGetUuid"};
inline constexpr Entry<int(void*, int)> kGetUuidV2{"cuDeviceGetUuid_v2"};
inline constexpr Entry<int(size_t*, int)> kTotalMem{"cuDeviceTotalMem_v2"};
inline constexpr Entry<int(int, const char**)> kGetErrorName{"cuGetErrorName"};
inline constexpr Entry<int(int, const char**)> kGetErrorString{
    "cuGetErrorString"};

}  // namespace gputwin::abi::cuda

#endif  // GPUTWIN_SRC_ABI_CUDA_H_
