// Parts of cuda.h that only the simulation uses.

#ifndef GPUTWIN_SRC_ABI_CUDA_EXTRAS_H_
#define GPUTWIN_SRC_ABI_CUDA_EXTRAS_H_

#include "src/abi/abi.h"

namespace gputwin::abi::cuda {

// clang-format off
inline constexpr int kOutOfMemory = 2;          // CUDA_ERROR_OUT_OF_MEMORY
inline constexpr int kInvalidContext = 201;     // CUDA_ERROR_INVALID_CONTEXT
inline constexpr int kUnsupportedLimit = 215;   // CUDA_ERROR_UNSUPPORTED_LIMIT
inline constexpr int kNoPeerAccess = 217;       // CUDA_ERROR_PEER_ACCESS_UNSUPPORTED
inline constexpr int kNotFound = 500;           // CUDA_ERROR_NOT_FOUND
inline constexpr int kAlreadyRegistered = 712;  // CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
inline constexpr int kNotRegistered = 713;      // CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED

inline constexpr int kSymbolFound = 0;          // CU_GET_PROC_ADDRESS_SUCCESS
inline constexpr int kSymbolNotFound = 1;       // CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND
inline constexpr int kPeerAccess = 2;           // CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED
inline constexpr int kPeerArrayAccess = 4;      // CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED
inline constexpr int kOnDevice = 1;             // CU_MEM_LOCATION_TYPE_DEVICE
inline constexpr int kPoolThreshold = 4;        // CU_MEMPOOL_ATTR_RELEASE_THRESHOLD
inline constexpr int kHostMemory = 1;           // CU_MEMORYTYPE_HOST
inline constexpr int kDeviceMemory = 2;         // CU_MEMORYTYPE_DEVICE

inline constexpr int kPointerContext = 1;       // CU_POINTER_ATTRIBUTE_CONTEXT
inline constexpr int kPointerType = 2;          // CU_POINTER_ATTRIBUTE_MEMORY_TYPE
inline constexpr int kPointerOnDevice = 3;      // CU_POINTER_ATTRIBUTE_DEVICE_POINTER
inline constexpr int kPointerOnHost = 4;        // CU_POINTER_ATTRIBUTE_HOST_POINTER
inline constexpr int kPointerIsManaged = 8;     // CU_POINTER_ATTRIBUTE_IS_MANAGED
inline constexpr int kPointerDevice = 9;        // CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
inline constexpr int kPointerStart = 11;        // CU_POINTER_ATTRIBUTE_RANGE_START_ADDR
inline constexpr int kPointerSize = 12;         // CU_POINTER_ATTRIBUTE_RANGE_SIZE

// Its answer's key ends with the peer's PCI address.
inline constexpr Entry<int(int*, int, int)> kCanAccessPeer{"cuDeviceCanAccessPeer"};
// clang-format on

struct Location {  // CUmemLocation
  int type;
  int id;
};

// The start of CUmemAllocationProp.
struct AllocationProperties {  // CUmemAllocationProp
  int type;
  int requestedHandleTypes;
  Location location;
};

}  // namespace gputwin::abi::cuda

#endif  // GPUTWIN_SRC_ABI_CUDA_EXTRAS_H_
