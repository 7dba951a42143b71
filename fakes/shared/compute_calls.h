// What HIP and CUDA's libraries have in common. `kCount` is the library's way
// to count its devices.

#ifndef GPUTWIN_FAKES_SHARED_COMPUTE_CALLS_H_
#define GPUTWIN_FAKES_SHARED_COMPUTE_CALLS_H_

#include <utility>

#include "fakes/shared/library.h"

namespace gputwin::fake {

template <int (*kCount)(int*)>
int Ready() {
  int count = 0;
  return kCount(&count);
}

// `kAddress` is the discovery function for a device's PCI address.
template <int (*kCount)(int*), const auto& kAddress>
int GetByPciAddress(int* device, const char* wanted) {
  int count = 0;
  if (const int status = kCount(&count); status != abi::kSuccess) return status;
  for (int i = 0; wanted != nullptr && i < count; ++i) {
    char address[32];
    if (Discover(kAddress, address, int{sizeof address}, i) == abi::kSuccess &&
        IsSamePciAddress(address, wanted)) {
      return Give(abi::kSuccess, device, i);
    }
  }
  return ThisLibrary().api.library.refusals.invalid_device;
}

template <const auto& kCapability, int kMajor, int kMinor>
int GetCapability(int* major, int* minor, int device) {
  const int status = Discover(kCapability, major, kMajor, device);
  return status != abi::kSuccess ? status
                                 : Discover(kCapability, minor, kMinor, device);
}

// The result of cudaCreateChannelDesc and hipCreateChannelDesc.
struct ChannelFormat {
  int x;
  int y;
  int z;
  int w;
  int kind;
};

// Copies row after row. `kCopy` is the runtime's plain copy.
template <int (*kCopy)(void*, const void*, size_t, int)>
int CopyRows(char* to, size_t to_pitch, const char* from, size_t from_pitch,
             size_t width, size_t height, int direction) {
  if (width > to_pitch || width > from_pitch)
    return ThisLibrary().api.library.refusals.invalid_argument;
  int status = abi::kSuccess;
  for (size_t row = 0; row < height && status == abi::kSuccess; ++row) {
    status =
        kCopy(to + row * to_pitch, from + row * from_pitch, width, direction);
  }
  return status;
}

inline int GetLastError() { return std::exchange(LastError(), abi::kSuccess); }
inline int PeekAtLastError() { return LastError(); }

// The code that a compiler adds to a program with kernels registers them as the
// program starts, and must be let through.
inline void** RegisterFatBinary() {
  static void* handle = nullptr;
  return &handle;
}
inline int RefuseAllButRegistration(std::string_view name) {
  return name.starts_with("__") && name.find("Launch") == name.npos
             ? abi::kSuccess
             : ThisLibrary().api.library.refusals.not_supported;
}

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_COMPUTE_CALLS_H_
