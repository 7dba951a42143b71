// Parts of HIP's headers that only the simulation uses.

#ifndef GPUTWIN_SRC_ABI_HIP_EXTRAS_H_
#define GPUTWIN_SRC_ABI_HIP_EXTRAS_H_

namespace gputwin::abi::hip {

// clang-format off
inline constexpr int kHostToDevice = 1;    // hipMemcpyHostToDevice
inline constexpr int kDeviceToHost = 2;    // hipMemcpyDeviceToHost
inline constexpr int kDeviceToDevice = 3;  // hipMemcpyDeviceToDevice
inline constexpr int kCompilerError = 11;  // HIPRTC_ERROR_INTERNAL_ERROR
// clang-format on

}  // namespace gputwin::abi::hip

#endif  // GPUTWIN_SRC_ABI_HIP_EXTRAS_H_
