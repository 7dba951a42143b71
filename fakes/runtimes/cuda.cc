#include "src/abi/cuda.h"

#include <algorithm>

#include "fakes/runtimes/runtime.h"

namespace gputwin::fake {
namespace {

namespace cuda = abi::cuda;

Runtime& Cuda() { return ActiveRuntime(CudaApi()); }

// The driver refuses every question about devices until cuInit has succeeded.
Reply AskDevice(const char* function, int device, std::string_view query = "") {
  return !Cuda().started() ? Cuda().Refuse(function, cuda::kNotInitialized)
                           : Cuda().AskDevice(function, device, query);
}

int Init(unsigned) {
  const Reply reply = Cuda().Ask(cuda::kInit.name);
  if (reply.ok() && !Cuda().started()) Cuda().Start();
  return reply.status();
}

int DriverGetVersion(int* version) {
  return Cuda().Ask(cuda::kDriverGetVersion.name).Number(version);
}

int GetCount(int* count) {
  if (!Cuda().started())
    return Cuda().Refuse(cuda::kGetCount.name, cuda::kNotInitialized).status();
  return Cuda().Ask(cuda::kGetCount.name).Write(count, [&] {
    *count = static_cast<int>(Cuda().devices().size());
  });
}

int DeviceGet(int* device, int index) {
  if (!Cuda().started())
    return Cuda().Refuse(cuda::kDeviceGet.name, cuda::kNotInitialized).status();
  return Cuda().Check(cuda::kDeviceGet.name, index).Write(device, [&] {
    *device = index;
  });
}

int GetAttribute(int* value, int attribute, int device) {
  return AskDevice(cuda::kGetAttribute.name, device,
                   Query(cuda::kGetAttribute.name, attribute))
      .Number(value);
}

template <const auto& kEntry>
int GetText(char* text, int size, int device) {
  return AskDevice(kEntry.name, device).Text(text, std::max(size, 0));
}

template <const auto& kEntry>
int GetUuid(void* uuid, int device) {
  return AskDevice(kEntry.name, device).Bytes(uuid, cuda::kUuidSize);
}

int TotalMem(size_t* bytes, int device) {
  return AskDevice(cuda::kTotalMem.name, device).Number(bytes);
}

template <const auto& kEntry>
int Explain(int status, const char** text) {
  if (text != nullptr) *text = nullptr;
  return Cuda().Ask(kEntry.name, Query(kEntry.name, status)).Text(text);
}

}  // namespace

const Api& CudaApi() {
  static const Api::Export kExports[] = {
      {cuda::kInit, Init},
      {cuda::kDriverGetVersion, DriverGetVersion},
      {cuda::kGetCount, GetCount},
      {cuda::kDeviceGet, DeviceGet},
      {cuda::kGetAttribute, GetAttribute},
      {cuda::kGetName, GetText<cuda::kGetName>},
      {cuda::kGetPciBusId, GetText<cuda::kGetPciBusId>},
      {cuda::kGetUuid, GetUuid<cuda::kGetUuid>},
      {cuda::kGetUuidV2, GetUuid<cuda::kGetUuidV2>},
      {cuda::kTotalMem, TotalMem},
      {cuda::kGetErrorName, Explain<cuda::kGetErrorName>},
      {cuda::kGetErrorString, Explain<cuda::kGetErrorString>},
  };
  static const Api kApi{cuda::kLibrary, kExports, cuda::kInvalidDevice,
                        cuda::kInvalidValue, cuda::kNotSupported};
  return kApi;
}

}  // namespace gputwin::fake
