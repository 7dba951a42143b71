// libamdhip64.

#include "src/abi/hip.h"

#include <algorithm>

#include "fakes/shared/current_device.h"

namespace gputwin::fake {
namespace {

namespace hip = abi::hip;

int Count(int* count) { return Discover(hip::kGetDeviceCount, count); }

int MemGetInfo(size_t* free, size_t* total) {
  return GetMemory<hip::kTotalMem>(CurrentDevice(), free, total);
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
    "hipDeviceReset", "hipDeviceSynchronize", "hipSetDeviceFlags",
    "hipEventDestroy", "hipEventQuery", "hipEventRecord", "hipEventSynchronize",
    "hipStreamDestroy", "hipStreamQuery", "hipStreamSynchronize", "hipStreamWaitEvent"};
constexpr std::string_view kCreators[] = {
    "hipCtxCreate", "hipDevicePrimaryCtxRetain", "hipEventCreate", "hipEventCreateWithFlags",
    "hipStreamCreate", "hipStreamCreateWithFlags", "hipStreamCreateWithPriority"};
// clang-format on

int Free(void* memory) {
  return memory == nullptr ? Ready<Count>() : hip::kInvalidValue;
}

}  // namespace

const Interface& ThisLibrary() {
  static const Interface::Function kFunctions[] = {
      {"__hipRegisterFatBinary", RegisterFatBinary},
      {"hipDeviceComputeCapability",
       GetCapability<hip::kGetAttribute, AttributeOf(hip::kMajor),
                     AttributeOf(hip::kMinor)>},
      {"hipDeviceGetByPCIBusId", GetByPciAddress<Count, hip::kGetPciBusId>},
      {"hipFree", Free},
      {"hipGetDevice", GetDevice<Count>},
      {"hipGetLastError", GetLastError},
      {"hipGetProcAddress", GetProcAddress},
      {"hipMemGetInfo", MemGetInfo},
      {"hipPeekAtLastError", PeekAtLastError},
      {"hipSetDevice", SetDevice<Count>},
  };
  static const Interface kInterface{
      ApiOf(hip::kLibrary),    kFunctions, kInert, kCreators, Ready<Count>,
      RefuseAllButRegistration};
  return kInterface;
}

}  // namespace gputwin::fake
