// libcudart. It is part of a program, not of a machine, so it has no record of
// its own: like the real one, it asks the driver.

#include "src/abi/cudart.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>

#include "fakes/shared/compute_calls.h"
#include "fakes/shared/cuda_calls.h"
#include "fakes/shared/cudart_driver.h"
#include "fakes/shared/cudart_texts.h"
#include "src/abi/cuda.h"
#include "src/abi/cuda_extras.h"
#include "src/base/text.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;
namespace cudart = abi::cudart;

// The loader lists this library under the path of the copy that it stands in
// for (audit.cc). That copy tells its version without a driver. It is opened
// under another name, so that it is not replaced again.
int VersionOfOwnCopy() {
  int version = kSonameVersion * 1000;
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(VersionOfOwnCopy), &self);
  const int file = open(self.dli_fname, O_RDONLY | O_CLOEXEC);
  if (file < 0) return version;
  if (void* copy = dlopen(Cat("/proc/self/fd/", file).c_str(), RTLD_LAZY)) {
    void* ask = dlsym(copy, "cudaRuntimeGetVersion");
    if (Dl_info owner{};
        dladdr(ask, &owner) != 0 && owner.dli_fbase != self.dli_fbase) {
      reinterpret_cast<int (*)(int*)>(ask)(&version);
    }
    dlclose(copy);
  }
  close(file);
  return version;
}

int RuntimeVersion(int* version) {
  static constinit std::atomic<int> known = 0;
  if (known == 0) known = VersionOfOwnCopy();
  return Give(abi::kSuccess, version, known);
}

int DriverVersion(int* version) {
  return FindInDriver(cuda::kDriverGetVersion.name) == nullptr
             ? Give(abi::kSuccess, version, 0)
             : CallDriver(cuda::kDriverGetVersion.name, version);
}

// Asking makes no context.
int GetDevice(int* device) {
  Word context = 0;
  const int status = StartAndCall("cuCtxGetCurrent", &context);
  return Give(status, device, context == 0 ? 0 : DeviceOf(context));
}

// Calls a function of the driver on the thread's device.
template <DriverFunction kFunction>
int OnDevice(Word argument) {
  int device = 0;
  const int status = GetDevice(&device);
  return status == abi::kSuccess ? CallDriver(kFunction.name, device, argument)
                                 : status;
}

// The driver names a peer by its context.
template <DriverFunction kFunction>
int WithPeer(int device) {
  return Forward<kFunction>(ContextOf(device), 0, 0, 0, 0);
}

// A member whose attribute was not recorded is zero.
int GetProperties(char* properties, int device) {
  if (properties == nullptr) return cudart::kInvalidValue;
  int same = 0;
  int status = StartAndCall(cuda::kDeviceGet.name, &same, device);
  if (status != abi::kSuccess) return status;
  std::memset(properties, 0, cudart::kPropertiesSize.in(kSonameVersion));
  // The name, the size and the target are what callers come for.
  const auto need = [&status](int outcome) {
    if (status == abi::kSuccess) status = outcome;
  };
  size_t memory = 0;
  need(CallDriver(cuda::kGetName.name, properties, int{cudart::kNameSize},
                  device));
  need(CallDriver(cuda::kTotalMem.name, &memory, device));
  std::memcpy(properties + cudart::kTotalMemoryAt, &memory, sizeof memory);
  if (void* uuid = properties + cudart::kUuidAt;
      CallDriver(cuda::kGetUuidV2.name, uuid, device) != abi::kSuccess) {
    CallDriver(cuda::kGetUuid.name, uuid, device);
  }
  for (const cudart::Member& member : cudart::kMembers) {
    const size_t offset = member.offset.in(kSonameVersion);
    for (int i = 0; offset != cudart::kAbsent && i < member.count; ++i) {
      int value = 0;  // The low half of a size_t.
      const int outcome = CallDriver(cuda::kGetAttribute.name, &value,
                                     member.attribute + i, device);
      if (member.attribute == cuda::kCapabilityMajor) need(outcome);
      std::memcpy(properties + offset + i * member.size, &value, sizeof value);
    }
  }
  return status;
}

// In CUDA 12 this name is left to a smaller struct, which no header has any
// more.
int GetPropertiesUnversioned(char* properties, int device) {
  return kSonameVersion == 12 ? cudart::kNotSupported
                              : GetProperties(properties, device);
}

int Copy(void* to, const void* from, size_t size, int direction) {
  if (direction < 0 || direction > cudart::kAnyDirection)
    return cudart::kInvalidDirection;
  if (const int status = EnterContext(); status != abi::kSuccess) return status;
  return CallDriver(direction == cudart::kHostToDevice     ? "cuMemcpyHtoD_v2"
                    : direction == cudart::kDeviceToHost   ? "cuMemcpyDtoH_v2"
                    : direction == cudart::kDeviceToDevice ? "cuMemcpyDtoD_v2"
                                                           : "cuMemcpy",
                    to, from, size);
}

int GetPointerAttributes(cudart::PointerAttributes* out, void* address) {
  if (out == nullptr) return cudart::kInvalidValue;
  if (const int status = StartDriver(); status != abi::kSuccess) return status;
  constexpr int kAsked[] = {cuda::kPointerType, cuda::kPointerDevice,
                            cuda::kPointerOnDevice, cuda::kPointerOnHost,
                            cuda::kPointerIsManaged};
  int is_managed = 0;
  void* places[] = {&out->type, &out->device,
                    static_cast<void*>(&out->devicePointer),
                    static_cast<void*>(&out->hostPointer), &is_managed};
  const int status = CallDriver("cuPointerGetAttributes", std::size(kAsked),
                                +kAsked, +places, address);
  if (is_managed != 0) out->type = cudart::kManaged;
  if (out->type == cudart::kUnregistered)
    *out = {cudart::kUnregistered, cudart::kNoDeviceId, nullptr, address};
  return status;
}

int CreateStream(Word stream) {
  return Forward<"cuStreamCreate">(stream, 0, 0, 0, 0);
}

// The runtime has no list of its own: it hands out the driver's functions.
int GetEntryPointOf(const char* name, void** function, int version,
                    uint64_t flags, int* outcome) {
  return StartAndCall("cuGetProcAddress_v2", name, function, version, flags,
                      outcome);
}
int GetEntryPoint(const char* name, void** function, uint64_t flags,
                  int* outcome) {
  return GetEntryPointOf(name, function, kSonameVersion * 1000, flags, outcome);
}

// clang-format off
constexpr std::string_view kInert[] = {
    "cudaDeviceSetCacheConfig", "cudaDeviceSynchronize", "cudaInitDevice", "cudaProfilerStart", "cudaProfilerStop",
    "cudaEventDestroy", "cudaEventQuery", "cudaEventRecord", "cudaEventRecordWithFlags", "cudaEventSynchronize",
    "cudaMemAdvise", "cudaMemPoolSetAttribute", "cudaMemPoolTrimTo", "cudaMemPrefetchAsync",
    "cudaStreamDestroy", "cudaStreamQuery", "cudaStreamSynchronize", "cudaStreamWaitEvent",
    "cudaThreadExchangeStreamCaptureMode"};
constexpr std::string_view kCreators[] = {"cudaEventCreate", "cudaEventCreateWithFlags"};

Interface::Functions ForDevices() {
  return {
      {"__cudaRegisterFatBinary", RegisterFatBinary},
      {"cudaDeviceCanAccessPeer", Forward<"cuDeviceCanAccessPeer", StartDriver>},
      {"cudaDeviceDisablePeerAccess", WithPeer<"cuCtxDisablePeerAccess">},
      {"cudaDeviceEnablePeerAccess", WithPeer<"cuCtxEnablePeerAccess">},
      {"cudaDeviceGetAttribute", Forward<"cuDeviceGetAttribute", StartDriver>},
      {"cudaDeviceGetByPCIBusId", Forward<"cuDeviceGetByPCIBusId", StartDriver>},
      {"cudaDeviceGetCacheConfig", Forward<"cuCtxGetCacheConfig">},
      {"cudaDeviceGetLimit", Forward<"cuCtxGetLimit">},
      {"cudaDeviceGetP2PAttribute", Forward<"cuDeviceGetP2PAttribute", StartDriver>},
      {"cudaDeviceGetPCIBusId", Forward<"cuDeviceGetPCIBusId", StartDriver>},
      {"cudaDeviceReset", OnDevice<"cuDevicePrimaryCtxReset">},
      {"cudaDeviceSetLimit", Forward<"cuCtxSetLimit">},
      {"cudaDriverGetVersion", DriverVersion},
      {"cudaGetDevice", GetDevice},
      {"cudaGetDeviceCount", Forward<"cuDeviceGetCount", StartDriver>},
      {"cudaGetDeviceFlags", Forward<"cuCtxGetFlags">},
      {"cudaGetDeviceProperties", GetPropertiesUnversioned},
      {"cudaGetDeviceProperties_v2", GetProperties},
      {"cudaGetDriverEntryPoint", GetEntryPoint},
      {"cudaGetDriverEntryPointByVersion", GetEntryPointOf},
      {"cudaGetErrorName", ErrorName},
      {"cudaGetErrorString", ErrorString},
      {"cudaGetExportTable", Forward<"cuGetExportTable", StartDriver>},
      {"cudaGetLastError", GetLastError},
      {"cudaPeekAtLastError", PeekAtLastError},
      {"cudaRuntimeGetVersion", RuntimeVersion},
      {"cudaSetDevice", SetDevice},
      {"cudaSetDeviceFlags", OnDevice<"cuDevicePrimaryCtxSetFlags">},
  };
}

Interface::Functions ForMemory() {
  return {
      {"cudaDeviceGetDefaultMemPool", Forward<"cuDeviceGetDefaultMemPool">},
      {"cudaDeviceGetMemPool", Forward<"cuDeviceGetMemPool">},
      {"cudaFree", Forward<"cuMemFree_v2">},
      {"cudaFreeAsync", Forward<"cuMemFreeAsync">},
      {"cudaFreeHost", Forward<"cuMemFreeHost">},
      {"cudaHostAlloc", Forward<"cuMemHostAlloc">},
      {"cudaHostGetDevicePointer", Forward<"cuMemHostGetDevicePointer_v2">},
      {"cudaHostRegister", Forward<"cuMemHostRegister_v2">},
      {"cudaHostUnregister", Forward<"cuMemHostUnregister">},
      {"cudaMalloc", Forward<"cuMemAllocAsync">},  // That one takes a size of 0.
      {"cudaMallocAsync", Forward<"cuMemAllocAsync">},
      {"cudaMallocFromPoolAsync", Forward<"cuMemAllocFromPoolAsync">},
      {"cudaMallocHost", Forward<"cuMemAllocHost_v2">},
      {"cudaMallocManaged", Forward<"cuMemAllocManaged">},
      {"cudaMallocPitch", Forward<"cuMemAllocPitch_v2">},
      {"cudaMemGetInfo", Forward<"cuMemGetInfo_v2">},
      {"cudaMemPoolGetAttribute", Forward<"cuMemPoolGetAttribute">},
      {"cudaMemcpy", Copy},
      {"cudaMemcpy2D", CopyRows<Copy>},
      {"cudaMemcpy2DAsync", CopyRows<Copy>},
      {"cudaMemcpyAsync", Copy},
      {"cudaMemcpyPeer", Forward<"cuMemcpyPeer">},
      {"cudaMemcpyPeerAsync", Forward<"cuMemcpyPeerAsync">},
      {"cudaMemset", Forward<"cuMemsetD8_v2">},
      {"cudaMemset2D", Forward<"cuMemsetD2D8_v2">},
      {"cudaMemset2DAsync", Forward<"cuMemsetD2D8Async">},
      {"cudaMemsetAsync", Forward<"cuMemsetD8Async">},
      {"cudaPointerGetAttributes", GetPointerAttributes},
  };
}

Interface::Functions ForStreams() {
  return {
      {"cudaDeviceGetStreamPriorityRange", Forward<"cuCtxGetStreamPriorityRange">},
      {"cudaEventElapsedTime", Forward<"cuEventElapsedTime">},
      {"cudaEventElapsedTime_v2", Forward<"cuEventElapsedTime">},
      {"cudaLaunchHostFunc", Forward<"cuLaunchHostFunc">},
      {"cudaStreamAddCallback", Forward<"cuStreamAddCallback">},
      {"cudaStreamCreate", CreateStream},
      {"cudaStreamCreateWithFlags", Forward<"cuStreamCreate">},
      {"cudaStreamCreateWithPriority", Forward<"cuStreamCreateWithPriority">},
      {"cudaStreamGetCaptureInfo", Forward<"cuStreamGetCaptureInfo">},
      {"cudaStreamGetCaptureInfo_v2", Forward<"cuStreamGetCaptureInfo">},
      {"cudaStreamGetCaptureInfo_v3", Forward<"cuStreamGetCaptureInfo">},
      {"cudaStreamGetFlags", Forward<"cuStreamGetFlags">},
      {"cudaStreamGetPriority", Forward<"cuStreamGetPriority">},
      {"cudaStreamIsCapturing", Forward<"cuStreamIsCapturing">},
  };
}
// clang-format on

}  // namespace

extern "C" ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w,
                                               int kind) {
  return {x, y, z, w, kind};
}

const Interface& ThisLibrary() {
  static const auto& kInterface =
      *new Interface{ApiOf(cuda::kLibrary),
                     {ForDevices(), ForMemory(), ForStreams()},
                     kInert,
                     kCreators,
                     EnterContext,
                     RefuseAllButRegistration};
  return kInterface;
}

}  // namespace gputwin::fake
