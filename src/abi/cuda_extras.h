// Parts of cuda.h that only the simulation uses.

#ifndef GPUTWIN_SRC_ABI_CUDA_EXTRAS_H_
#define GPUTWIN_SRC_ABI_CUDA_EXTRAS_H_

namespace gputwin::abi::cuda {

// clang-format off
inline constexpr int kInvalidContext = 201;  // CUDA_ERROR_INVALID_CONTEXT
inline constexpr int kNotFound = 500;        // CUDA_ERROR_NOT_FOUND
inline constexpr int kSymbolFound = 0;       // CU_GET_PROC_ADDRESS_SUCCESS
inline constexpr int kSymbolNotFound = 1;    // CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND
// clang-format on

}  // namespace gputwin::abi::cuda

#endif  // GPUTWIN_SRC_ABI_CUDA_EXTRAS_H_
