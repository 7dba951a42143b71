// What HIP and the CUDA runtime have in common. `kCount` is the library's way
// to count its devices.

#ifndef GPUTWIN_FAKES_SHARED_CURRENT_DEVICE_H_
#define GPUTWIN_FAKES_SHARED_CURRENT_DEVICE_H_

#include <utility>

#include "fakes/shared/library.h"
#include "src/snapshot/answers.h"
#include "src/snapshot/used_memory.h"

namespace gputwin::fake {

inline int& CurrentDevice() {
  thread_local int device = 0;
  return device;
}

template <int (*kCount)(int*)>
int Ready() {
  int count = 0;
  return kCount(&count);
}

template <int (*kCount)(int*)>
int GetDevice(int* device) {
  return Give(Ready<kCount>(), device, CurrentDevice());
}

template <int (*kCount)(int*)>
int SetDevice(int device) {
  int count = 0;
  if (const int status = kCount(&count); status != abi::kSuccess) return status;
  if (device < 0 || device >= count)
    return ThisLibrary().api.library.refusals.invalid_device;
  CurrentDevice() = device;
  return abi::kSuccess;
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

// Nothing is ever allocated, so all of a device's memory is free.
template <const auto& kTotal>
int GetMemory(int device, size_t* free, size_t* total) {
  size_t bytes = 0;
  const int status = Discover(kTotal, &bytes, device);
  if (status != abi::kSuccess) return status;
  const Answers& answers =
      *ActiveRuntime(ThisLibrary().api.library).devices()[device];
  const uint64_t used =
      NumberOf(answers, Query(kTotal.name, kUsedPart)).value_or(0);
  return Give(Give(status, total, bytes), free, bytes - std::min(bytes, used));
}

template <const auto& kCapability, int kMajor, int kMinor>
int GetCapability(int* major, int* minor, int device) {
  const int status = Discover(kCapability, major, kMajor, device);
  return status != abi::kSuccess ? status
                                 : Discover(kCapability, minor, kMinor, device);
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

#endif  // GPUTWIN_FAKES_SHARED_CURRENT_DEVICE_H_
