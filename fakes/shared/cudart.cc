// libcudart. It is part of a program, not of a machine, so it has no record of
// its own: like the real one, it asks the driver.

#include "src/abi/cudart.h"

#include <algorithm>
#include <map>

#include "fakes/shared/current_device.h"
#include "src/abi/cuda.h"
#include "src/base/text.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;
namespace cudart = abi::cudart;

constexpr char kUnrecognized[] = "unrecognized error code";

// The driver's status with that number, unless the runtime lacks it.
const abi::Status* DriverStatus(int status) {
  return std::ranges::count(cudart::kDriverOnlyStatuses, status) > 0
             ? nullptr
             : cuda::kLibrary.FindStatus(status);
}

// "CUDA_ERROR_NO_DEVICE" gives "cudaErrorNoDevice".
std::string RuntimeName(std::string_view driver_name) {
  std::string name = Lower(TakeField(driver_name, '_'));
  for (const std::string_view word : Split(driver_name, "_"))
    Append(name, word.substr(0, 1), Lower(word.substr(1)));
  return name;
}

std::map<int, std::string> NamesOfStatuses() {
  std::map<int, std::string> names;
  for (const abi::Status& own : cudart::kOwnStatuses)
    names.emplace(own.number, own.name);
  for (const abi::Status& known : cuda::kStatuses) {
    if (DriverStatus(known.number) != nullptr)
      names.emplace(known.number, RuntimeName(known.name));
  }
  return names;
}

// Made as the library loads, and never destroyed: programs call their runtimes
// from exit handlers.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const auto& kNames = *new std::map(NamesOfStatuses());

const char* ErrorName(int status) {
  const auto found = kNames.find(status);
  return found == kNames.end() ? kUnrecognized : found->second.c_str();
}

const char* ErrorString(int status) {
  if (const abi::Status* known = DriverStatus(status)) return known->text;
  const abi::Status* own =
      std::ranges::find(cudart::kOwnStatuses, status, &abi::Status::number);
  return own == std::end(cudart::kOwnStatuses) ? kUnrecognized : own->text;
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
      {"cudaGetErrorName", ErrorName},
      {"cudaGetErrorString", ErrorString},
      {"cudaGetLastError", GetLastError},
      {"cudaMemGetInfo", MemGetInfo},
      {"cudaPeekAtLastError", PeekAtLastError},
      {"cudaRuntimeGetVersion", RuntimeVersion},
      {"cudaSetDevice", SetDevice<Count>},
  };
  static const Interface kInterface{
      ApiOf(cuda::kLibrary),   kFunctions, kInert, kCreators, Ready<Count>,
      RefuseAllButRegistration};
  return kInterface;
}

}  // namespace gputwin::fake
