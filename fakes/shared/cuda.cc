// libcuda.

#include "src/abi/cuda.h"

#include "fakes/shared/current_device.h"
#include "src/abi/cuda_extras.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;

int Count(int* count) { return Discover(cuda::kGetCount, count); }

int CheckDevice(int device) {
  int same = 0;
  return Discover(cuda::kDeviceGet, &same, device);
}

// Each device has one context, whose handle is the device's number plus one.
std::vector<Word>& Contexts() {
  thread_local std::vector<Word> stack;
  return stack;
}
Word CurrentContext() { return Contexts().empty() ? 0 : Contexts().back(); }

int InContext() {
  const int status = Ready<Count>();
  return status == abi::kSuccess && CurrentContext() == 0
             ? cuda::kInvalidContext
             : status;
}

int Retain(Word* context, int device) {
  return Give(CheckDevice(device), context, device + 1);
}

int Push(Word context) {
  const int status = Ready<Count>();
  if (status == abi::kSuccess) Contexts().push_back(context);
  return status;
}

int Pop(Word* context) {
  if (const int status = InContext(); status != abi::kSuccess) return status;
  if (context != nullptr) *context = CurrentContext();
  Contexts().pop_back();
  return abi::kSuccess;
}

int Create(Word* context, unsigned, int device) {
  const int status = Retain(context, device);
  return status == abi::kSuccess ? Push(*context) : status;
}
int CreateV3(Word* context, void*, int, unsigned flags, int device) {
  return Create(context, flags, device);
}
int CreateV4(Word* context, void*, unsigned flags, int device) {
  return Create(context, flags, device);
}

int SetCurrent(Word context) {
  if (!Contexts().empty()) Contexts().pop_back();
  return context == 0 ? Ready<Count>() : Push(context);
}

int Destroy(Word context) {
  return context == CurrentContext() ? Pop(nullptr) : Ready<Count>();
}

int GetCurrent(Word* context) {
  return Give(Ready<Count>(), context, CurrentContext());
}

int DeviceOf(int* device, Word context) {
  return context == 0
             ? Give(InContext(), device, static_cast<int>(CurrentContext()) - 1)
             : Give(Ready<Count>(), device, static_cast<int>(context) - 1);
}
int DeviceOfCurrent(int* device) { return DeviceOf(device, 0); }

int GetState(int device, unsigned* flags, int* active) {
  return Give(Give(CheckDevice(device), flags, 0), active,
              CurrentContext() == static_cast<Word>(device) + 1 ? 1 : 0);
}

// An inert context has no stack, heap or print buffer.
int GetLimit(size_t* value, int) { return Give(InContext(), value, 0); }

int MemGetInfo(size_t* free, size_t* total) {
  int device = 0;
  const int status = DeviceOfCurrent(&device);
  return status == abi::kSuccess
             ? GetMemory<cuda::kTotalMem>(device, free, total)
             : status;
}

// The spelling of a function that cuda.h chooses in a version of CUDA.
void* FindForVersion(const std::string& name, int version) {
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

// clang-format off
constexpr std::string_view kInert[] = {
    "cuCtxSetLimit", "cuCtxSynchronize",
    "cuDevicePrimaryCtxRelease", "cuDevicePrimaryCtxReset", "cuDevicePrimaryCtxSetFlags",
    "cuEventDestroy", "cuEventQuery", "cuEventRecord", "cuEventSynchronize",
    "cuStreamDestroy", "cuStreamQuery", "cuStreamSynchronize", "cuStreamWaitEvent"};
constexpr std::string_view kCreators[] = {
    "cuEventCreate", "cuStreamCreate", "cuStreamCreateWithPriority"};
// clang-format on

}  // namespace

const Interface& ThisLibrary() {
  static const Interface::Function kFunctions[] = {
      {"cuCtxCreate", Create},
      {"cuCtxCreate_v2", Create},
      {"cuCtxCreate_v3", CreateV3},
      {"cuCtxCreate_v4", CreateV4},
      {"cuCtxDestroy", Destroy},
      {"cuCtxDestroy_v2", Destroy},
      {"cuCtxGetCurrent", GetCurrent},
      {"cuCtxGetDevice", DeviceOfCurrent},
      {"cuCtxGetDevice_v2", DeviceOf},
      {"cuCtxGetLimit", GetLimit},
      {"cuCtxPopCurrent", Pop},
      {"cuCtxPopCurrent_v2", Pop},
      {"cuCtxPushCurrent", Push},
      {"cuCtxPushCurrent_v2", Push},
      {"cuCtxSetCurrent", SetCurrent},
      {"cuDeviceComputeCapability",
       GetCapability<cuda::kGetAttribute, cuda::kCapabilityMajor,
                     cuda::kCapabilityMinor>},
      {"cuDeviceGetByPCIBusId", GetByPciAddress<Count, cuda::kGetPciBusId>},
      {"cuDevicePrimaryCtxGetState", GetState},
      {"cuDevicePrimaryCtxRetain", Retain},
      {"cuGetProcAddress", GetProcAddress},
      {"cuGetProcAddress_v2", GetProcAddressV2},
      {"cuMemGetInfo_v2", MemGetInfo},
  };
  static const Interface kInterface{ApiOf(cuda::kLibrary), kFunctions, kInert,
                                    kCreators, Ready<Count>};
  return kInterface;
}

}  // namespace gputwin::fake
