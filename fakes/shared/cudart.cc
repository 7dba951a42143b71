// libcudart. It is part of a program, not of a machine, so it has no record of
// its own: like the real one, it asks the driver.

#include "src/abi/cudart.h"

#include <algorithm>

#include "fakes/shared/current_device.h"
#include "src/abi/cuda.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;
namespace cudart = abi::cudart;

struct KnownError {
  int status;
  const char* name;
  const char* words;
};

// The driver's statuses for these have the same numbers.
constexpr KnownError kErrors[] = {
    {abi::kSuccess, "cudaSuccess", "no error"},
    {cudart::kInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
    {cudart::kNotInitialized, "cudaErrorInitializationError",
     "initialization error"},
    {cudart::kStubLibrary, "cudaErrorStubLibrary",
     "CUDA driver is a stub library"},
    {cudart::kInsufficientDriver, "cudaErrorInsufficientDriver",
     "CUDA driver version is insufficient for CUDA runtime version"},
    {cudart::kNoDevice, "cudaErrorNoDevice",
     "no CUDA-capable device is detected"},
    {cudart::kInvalidDevice, "cudaErrorInvalidDevice",
     "invalid device ordinal"},
    {cudart::kNotSupported, "cudaErrorNotSupported", "operation not supported"},
    {cudart::kSystemNotReady, "cudaErrorSystemNotReady",
     "system not yet initialized"},
    {cudart::kDriverMismatch, "cudaErrorSystemDriverMismatch",
     "system has unsupported display driver / cuda driver combination"},
    {cudart::kCompatNotSupported, "cudaErrorCompatNotSupportedOnDevice",
     "forward compatibility was attempted on non supported HW"},
    {cudart::kUnknown, "cudaErrorUnknown", "unknown error"},
};

template <const char* KnownError::* kText>
const char* Explain(int status) {
  const KnownError* error =
      std::ranges::find(kErrors, status, &KnownError::status);
  return error == std::end(kErrors) ? "unrecognized error code" : error->*kText;
}

int RuntimeVersion(int* version) {
  return Give(abi::kSuccess, version, kSonameVersion * 1000);
}

int DriverVersion(int* version) {
  return IsInstalled() ? Discover(cuda::kDriverGetVersion, version)
                       : Give(abi::kSuccess, version, 0);
}

int Start() {
  int version = 0;
  if (DriverVersion(&version) == abi::kSuccess &&
      version / 1000 < kSonameVersion) {
    return cudart::kInsufficientDriver;
  }
  return Discover(cuda::kInit, 0U);
}

// Calls the driver once it has started.
template <const auto& kEntry, typename... Arguments>
int Driver(Arguments... arguments) {
  const int status = Start();
  return status == abi::kSuccess ? Discover(kEntry, arguments...) : status;
}

int Count(int* count) { return Driver<cuda::kGetCount>(count); }

// A member whose attribute was not recorded is zero.
int GetProperties(char* properties, int device) {
  if (properties == nullptr) return cudart::kInvalidValue;
  int same = 0;
  int status = Driver<cuda::kDeviceGet>(&same, device);
  if (status != abi::kSuccess) return status;
  std::memset(properties, 0, cudart::kPropertiesSize.in(kSonameVersion));
  // The name, the size and the target are what callers come for.
  const auto need = [&status](int outcome) {
    if (status == abi::kSuccess) status = outcome;
  };
  size_t memory = 0;
  need(Discover(cuda::kGetName, properties, int{cudart::kNameSize}, device));
  need(Discover(cuda::kTotalMem, &memory, device));
  std::memcpy(properties + cudart::kTotalMemoryAt, &memory, sizeof memory);
  if (void* uuid = properties + cudart::kUuidAt;
      Discover(cuda::kGetUuidV2, uuid, device) != abi::kSuccess) {
    Discover(cuda::kGetUuid, uuid, device);
  }
  for (const cudart::Member& member : cudart::kMembers) {
    const size_t offset = member.offset.in(kSonameVersion);
    const int count = member.size == 3 * sizeof(int) ? 3 : 1;
    for (int i = 0; offset != cudart::kAbsent && i < count; ++i) {
      int value = 0;  // The low half of a size_t.
      const int outcome =
          Discover(cuda::kGetAttribute, &value, member.attribute + i, device);
      if (member.attribute == cuda::kCapabilityMajor) need(outcome);
      std::memcpy(properties + offset + i * sizeof value, &value, sizeof value);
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

int MemGetInfo(size_t* free, size_t* total) {
  const int status = Start();
  return status == abi::kSuccess
             ? GetMemory<cuda::kTotalMem>(CurrentDevice(), free, total)
             : status;
}

int Free(void* memory) {
  return memory == nullptr ? Ready<Count>() : cudart::kInvalidValue;
}

// clang-format off
constexpr std::string_view kInert[] = {
    "cudaDeviceReset", "cudaDeviceSynchronize", "cudaInitDevice", "cudaSetDeviceFlags",
    "cudaEventDestroy", "cudaEventQuery", "cudaEventRecord", "cudaEventSynchronize",
    "cudaStreamDestroy", "cudaStreamQuery", "cudaStreamSynchronize", "cudaStreamWaitEvent"};
constexpr std::string_view kCreators[] = {
    "cudaEventCreate", "cudaEventCreateWithFlags",
    "cudaStreamCreate", "cudaStreamCreateWithFlags", "cudaStreamCreateWithPriority"};
// clang-format on

}  // namespace

const Interface& ThisLibrary() {
  static const Interface::Function kFunctions[] = {
      {"__cudaRegisterFatBinary", RegisterFatBinary},
      {"cudaDeviceGetAttribute", Driver<cuda::kGetAttribute, int*, int, int>},
      {"cudaDeviceGetByPCIBusId", GetByPciAddress<Count, cuda::kGetPciBusId>},
      {"cudaDeviceGetPCIBusId", Driver<cuda::kGetPciBusId, char*, int, int>},
      {"cudaDriverGetVersion", DriverVersion},
      {"cudaFree", Free},
      {"cudaGetDevice", GetDevice<Count>},
      {"cudaGetDeviceCount", Count},
      {"cudaGetDeviceProperties", GetPropertiesUnversioned},
      {"cudaGetDeviceProperties_v2", GetProperties},
      {"cudaGetErrorName", Explain<&KnownError::name>},
      {"cudaGetErrorString", Explain<&KnownError::words>},
      {"cudaGetLastError", GetLastError},
      {"cudaMemGetInfo", MemGetInfo},
      {"cudaPeekAtLastError", PeekAtLastError},
      {"cudaRuntimeGetVersion", RuntimeVersion},
      {"cudaSetDevice", SetDevice<Count>},
  };
  static const Interface kInterface{CudaApi(),    kFunctions,
                                    kInert,       kCreators,
                                    Ready<Count>, RefuseAllButRegistration};
  return kInterface;
}

}  // namespace gputwin::fake
