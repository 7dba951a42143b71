// libamdhip64.

#include "src/abi/hip.h"

#include <algorithm>

#include "fakes/shared/compute_calls.h"
#include "fakes/shared/memory_calls.h"
#include "src/abi/hip_extras.h"

namespace gputwin::fake {
namespace {

namespace hip = abi::hip;

int Count(int* count) { return Discover(hip::kGetDeviceCount, count); }

constinit thread_local int current_device = 0;

int SetDevice(int device) {
  int count = 0;
  if (const int status = Count(&count); status != abi::kSuccess) return status;
  if (device < 0 || device >= count) return hip::kInvalidDevice;
  current_device = device;
  return abi::kSuccess;
}

int Reset() {
  const int status = Ready<Count>();
  if (status == abi::kSuccess) ThisMemory().Leave(DescribeGpu(current_device));
  return status;
}

int Copy(void* to, const void* from, size_t size, int direction) {
  switch (direction) {
    case hip::kHostToDevice:
      return CopyToDevice(to, from, size);
    case hip::kDeviceToHost:
      return CopyToHost(to, from, size);
    case hip::kDeviceToDevice:
      return CopyOnDevice(to, from, size);
    default:
      return CopyAnywhere(to, from, size);
  }
}

// For a name or a build that the simulation does not have.
const char* NoText() { return ""; }

// HIP's compiler has statuses of its own.
int Refuse(std::string_view name) {
  return name.starts_with("hiprtc") ? hip::kCompilerError
                                    : RefuseAllButRegistration(name);
}

constexpr int AttributeOf(hip::Field field) {
  return std::ranges::find(hip::kAttributes, field.name,
                           [](const auto& entry) { return entry.field.name; })
      ->id;
}

int GetProcAddress(const char* name, void** function, int version, uint64_t,
                   int* outcome) {
  if (name == nullptr || function == nullptr) return hip::kInvalidValue;
  constexpr int kHip6 = 600;
  *function =
      version >= kHip6 ? FindExport(name + std::string("R0600")) : nullptr;
  if (*function == nullptr) *function = FindExport(name);
  if (outcome != nullptr) *outcome = *function == nullptr ? 1 : 0;
  return *function == nullptr ? hip::kInvalidValue : abi::kSuccess;
}

// clang-format off
constexpr std::string_view kInert[] = {
    "hipCtxDestroy", "hipCtxPushCurrent", "hipCtxSetCurrent", "hipCtxSynchronize",
    "hipDevicePrimaryCtxRelease", "hipDevicePrimaryCtxReset", "hipDevicePrimaryCtxSetFlags",
    "hipDeviceSynchronize", "hipSetDeviceFlags", "hipMemAdvise", "hipMemPrefetchAsync",
    "hipEventDestroy", "hipEventQuery", "hipEventRecord", "hipEventSynchronize",
    "hipStreamDestroy", "hipStreamQuery", "hipStreamSynchronize", "hipStreamWaitEvent"};
constexpr std::string_view kCreators[] = {
    "hipCtxCreate", "hipDevicePrimaryCtxRetain", "hipEventCreate", "hipEventCreateWithFlags",
    "hipStreamCreate", "hipStreamCreateWithFlags", "hipStreamCreateWithPriority"};
// clang-format on

// A stream does its work at once, so the last argument of "Async" is ignored.
Interface::Functions MemoryFunctions() {
  return {
      {"hipExtMallocWithFlags", AllocateOnDevice},
      {"hipFree", FreeOnDevice},
      {"hipFreeAsync", FreeOnDevice},
      {"hipFreeHost", FreeOnHost},
      {"hipHostAlloc", AllocateOnHost},
      {"hipHostFree", FreeOnHost},
      {"hipHostGetDevicePointer", GetDevicePointer},
      {"hipHostMalloc", AllocateOnHost},
      {"hipHostRegister", RegisterOnHost},
      {"hipHostUnregister", UnregisterOnHost},
      {"hipMalloc", AllocateOnDevice},
      {"hipMallocAsync", AllocateOnDevice},
      {"hipMallocFromPoolAsync", AllocateOnDevice},
      {"hipMallocHost", AllocateOnHost},
      {"hipMallocManaged", AllocateManaged},
      {"hipMallocPitch", AllocateRows},
      {"hipMemAllocHost", AllocateOnHost},
      {"hipMemAllocPitch", AllocateRows},
      {"hipMemGetAddressRange", GetAddressRange},
      {"hipMemGetInfo", GetMemoryInfo},
      {"hipMemcpy", Copy},
      {"hipMemcpy2D", CopyRows<Copy>},
      {"hipMemcpy2DAsync", CopyRows<Copy>},
      {"hipMemcpyAsync", Copy},
      {"hipMemcpyDtoD", CopyOnDevice},
      {"hipMemcpyDtoDAsync", CopyOnDevice},
      {"hipMemcpyDtoH", CopyToHost},
      {"hipMemcpyDtoHAsync", CopyToHost},
      {"hipMemcpyHtoD", CopyToDevice},
      {"hipMemcpyHtoDAsync", CopyToDevice},
      {"hipMemcpyPeer", CopyToPeer},
      {"hipMemcpyPeerAsync", CopyToPeer},
      {"hipMemcpyWithStream", Copy},
      {"hipMemset", Fill8},
      {"hipMemset2D", FillRows},
      {"hipMemset2DAsync", FillRows},
      {"hipMemsetAsync", Fill8},
      {"hipMemsetD16", Fill16},
      {"hipMemsetD16Async", Fill16},
      {"hipMemsetD32", Fill32},
      {"hipMemsetD32Async", Fill32},
      {"hipMemsetD8", Fill8},
      {"hipMemsetD8Async", Fill8},
  };
}

Interface::Functions OtherFunctions() {
  return {
      {"__hipRegisterFatBinary", RegisterFatBinary},
      {"amd_dbgapi_get_build_id", +[] { return Word{0}; }},
      {"amd_dbgapi_get_build_name", NoText},
      {"amd_dbgapi_get_git_hash", NoText},
      {"hipApiName", NoText},
      {"hipDeviceComputeCapability",
       GetCapability<hip::kGetAttribute, AttributeOf(hip::kMajor),
                     AttributeOf(hip::kMinor)>},
      {"hipDeviceGetByPCIBusId", GetByPciAddress<Count, hip::kGetPciBusId>},
      {"hipDeviceReset", Reset},
      {"hipGetCmdName", NoText},
      {"hipGetDevice", GetCurrentGpu},
      {"hipGetLastError", GetLastError},
      {"hipGetProcAddress", GetProcAddress},
      {"hipGetStreamDeviceId", +[] { return current_device; }},
      {"hipKernelNameRef", NoText},
      {"hipKernelNameRefByPtr", NoText},
      {"hipPeekAtLastError", PeekAtLastError},
      {"hipSetDevice", SetDevice},
      {"hiprtcGetErrorString", +[] { return "hipRTC is not simulated"; }},
  };
}

}  // namespace

extern "C" ChannelFormat hipCreateChannelDesc(int x, int y, int z, int w,
                                              int kind) {
  return {x, y, z, w, kind};
}

int GetCurrentGpu(int* device) {
  return Give(Ready<Count>(), device, current_device);
}

GpuRows RowsOfGpu() { return {hip::kTotalMem.name, hip::kGetPciBusId.name}; }

const Interface& ThisLibrary() {
  static const auto& kInterface =
      *new Interface{ApiOf(hip::kLibrary),
                     {OtherFunctions(), MemoryFunctions()},
                     kInert,
                     kCreators,
                     Ready<Count>,
                     Refuse};
  return kInterface;
}

}  // namespace gputwin::fake
