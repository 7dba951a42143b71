// Parts of cuda.h that only the simulation uses.

#ifndef GPUTWIN_SRC_ABI_CUDA_EXTRAS_H_
#define GPUTWIN_SRC_ABI_CUDA_EXTRAS_H_

namespace gputwin::abi::cuda {

// clang-format off
inline constexpr int kInvalidContext = 201;  // CUDA_ERROR_INVALID_CONTEXT
inline constexpr int kNotFound = 500;        // CUDA_ERROR_NOT_FOUND
inline constexpr int kSymbolFound = 0;       // CU_GET_PROC_ADDRESS_SUCCESS
inline constexpr int kSymbolNotFound = 1;    // CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND

inline constexpr int kConstantMemory = 9;           // CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY
inline constexpr int kRegistersPerBlock = 12;       // CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK
inline constexpr int kCanMapHostMemory = 19;        // CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY
inline constexpr int kComputeMode = 20;             // CU_DEVICE_ATTRIBUTE_COMPUTE_MODE
inline constexpr int kConcurrentKernels = 31;       // CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS
inline constexpr int kThreadsPerUnit = 39;          // CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR
inline constexpr int kUnifiedAddressing = 41;       // CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING
inline constexpr int kSharedMemoryPerUnit = 81;     // CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR
inline constexpr int kRegistersPerUnit = 82;        // CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR
inline constexpr int kManagedMemory = 83;           // CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY
inline constexpr int kSharedMemoryOptIn = 97;       // CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
// clang-format on

}  // namespace gputwin::abi::cuda

#endif  // GPUTWIN_SRC_ABI_CUDA_EXTRAS_H_
