// libcuda.

#include "src/abi/cuda.h"

#include "fakes/shared/compute_calls.h"
#include "fakes/shared/cuda_calls.h"
#include "fakes/shared/process.h"
#include "src/abi/cuda_extras.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;

int Count(int* count) { return Discover(cuda::kGetCount, count); }

// The spelling of a function that cuda.h chooses in a version of CUDA.
void* FindForVersion(const std::string& name, int version) {
  if (name == kFindFunction) return reinterpret_cast<void*>(FindFunction);
  if (name == "cuCtxCreate" && version >= 11040)
    return FindExport(name + (version >= 12050 ? "_v4" : "_v3"));
  const bool keeps_first = (name == "cuGetProcAddress" && version < 12000) ||
                           (name == "cuCtxGetDevice" && version < 13000);
  void* second = keeps_first ? nullptr : FindExport(name + "_v2");
  return second != nullptr ? second : FindExport(name);
}

int GetProcAddressV2(const char* name, void** function, int version, uint64_t,
                     int* outcome) {
  if (name == nullptr || function == nullptr) return cuda::kInvalidValue;
  *function = FindForVersion(name, version);
  if (outcome != nullptr) {
    *outcome =
        *function == nullptr ? cuda::kSymbolNotFound : cuda::kSymbolFound;
  }
  return abi::kSuccess;
}

int GetProcAddress(const char* name, void** function, int version,
                   uint64_t flags) {
  const int status = GetProcAddressV2(name, function, version, flags, nullptr);
  return status == abi::kSuccess && *function == nullptr ? cuda::kNotFound
                                                         : status;
}

int RefusePrivateTable() {
  SayOnce("table",
          "a program or library asks for a private table of NVIDIA's driver, "
          "as the static CUDA runtime does. That is not simulated, so it finds "
          "no GPU; link it with -cudart=shared, or under 'gputwin run'");
  return cuda::kNotSupported;
}

// clang-format off
constexpr std::string_view kInert[] = {
    "cuCtxSetCacheConfig", "cuCtxSynchronize", "cuProfilerStart", "cuProfilerStop",
    "cuEventDestroy", "cuEventQuery", "cuEventRecord", "cuEventRecordWithFlags", "cuEventSynchronize",
    "cuMemAdvise", "cuMemPoolSetAttribute", "cuMemPoolTrimTo", "cuMemPrefetchAsync",
    "cuStreamDestroy", "cuStreamQuery", "cuStreamSynchronize", "cuStreamWaitEvent",
    "cuThreadExchangeStreamCaptureMode"};
constexpr std::string_view kCreators[] = {"cuEventCreate"};
// clang-format on

}  // namespace

int CheckDevice(int device) {
  if (const int status = Started(); status != abi::kSuccess) return status;
  const auto count = std::ssize(ActiveRuntime(cuda::kLibrary).devices());
  return device >= 0 && device < count ? abi::kSuccess : cuda::kInvalidDevice;
}

const Interface& ThisLibrary() {
  static const auto& kInterface = *new Interface{
      ApiOf(cuda::kLibrary),
      {{{"cuDeviceComputeCapability",
         GetCapability<cuda::kGetAttribute, cuda::kCapabilityMajor,
                       cuda::kCapabilityMinor>},
        {"cuDeviceGetByPCIBusId", GetByPciAddress<Count, cuda::kGetPciBusId>},
        {"cuGetExportTable", RefusePrivateTable},
        {"cuGetProcAddress", GetProcAddress},
        {"cuGetProcAddress_v2", GetProcAddressV2}},
       ContextFunctions(),
       MemoryFunctions(),
       PeerFunctions(),
       StreamFunctions()},
      kInert,
      kCreators,
      Started};
  return kInterface;
}

}  // namespace gputwin::fake
