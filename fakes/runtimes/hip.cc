#include "src/abi/hip.h"

#include <algorithm>

#include "fakes/runtimes/runtime.h"

namespace gputwin::fake {
namespace {

namespace hip = abi::hip;

constexpr size_t kLargeBufferSize = 1 << 16;

Runtime& Hip() { return ActiveRuntime(HipApi()); }

int Init(unsigned) { return Hip().Ask(hip::kInit.name).status(); }

int GetDeviceCount(int* count) {
  if (count != nullptr) *count = 0;
  return Hip().Ask(hip::kGetDeviceCount.name).Write(count, [&] {
    *count = static_cast<int>(Hip().devices().size());
  });
}

int RuntimeGetVersion(int* version) {
  return Hip().Ask(hip::kRuntimeGetVersion.name).Number(version);
}
int DriverGetVersion(int* version) {
  return Hip().Ask(hip::kDriverGetVersion.name).Number(version);
}

int DeviceGet(int* device, int index) {
  return Hip().Check(hip::kDeviceGet.name, index).Write(device, [&] {
    *device = index;
  });
}

// Some real runtimes write more than the struct that the header declares. That
// is replayed only to callers that have the room.
template <const hip::GetProperties& kEntry, hip::Layout kLayout>
int GetProperties(void* properties, int device) {
  const Reply reply = Hip().AskDevice(kEntry.name, device);
  if (reply.ok() && Hip().embedding().HasLargeBuffers()) {
    return reply.Bytes(properties,
                       std::min(reply.answer().data.size(), kLargeBufferSize));
  }
  const int status =
      reply.Bytes(properties, kLayout == hip::Layout::kR0000 ? hip::kR0000Size
                                                             : hip::kR0600Size);
  if (status != abi::kSuccess) return status;
  for (const hip::Field& text : {hip::kName, hip::kGcnArchName})
    static_cast<char*>(properties)[text.offset(kLayout) + text.size - 1] = '\0';
  return status;
}

int GetAttribute(int* value, int attribute, int device) {
  return Hip()
      .AskDevice(hip::kGetAttribute.name, device,
                 Query(hip::kGetAttribute.name, attribute))
      .Number(value);
}

template <const auto& kEntry>
int GetText(char* text, int size, int device) {
  return Hip().AskDevice(kEntry.name, device).Text(text, std::max(size, 0));
}

int GetUuid(void* uuid, int device) {
  return Hip()
      .AskDevice(hip::kGetUuid.name, device)
      .Bytes(uuid, hip::kUuidSize);
}
int TotalMem(size_t* bytes, int device) {
  return Hip().AskDevice(hip::kTotalMem.name, device).Number(bytes);
}

template <const auto& kEntry>
const char* Explain(int status) {
  const char* text = "hipErrorUnknown";  // What HIP says of a status it lacks.
  const Reply reply = Hip().Ask(kEntry.name, Query(kEntry.name, status));
  return reply.Text(&text) == abi::kNotRecorded ? nullptr : text;
}

}  // namespace

const Api& HipApi() {
  static const Api::Export kExports[] = {
      {hip::kInit, Init},
      {hip::kGetDeviceCount, GetDeviceCount},
      {hip::kRuntimeGetVersion, RuntimeGetVersion},
      {hip::kDriverGetVersion, DriverGetVersion},
      {hip::kDeviceGet, DeviceGet},
      {hip::kPropertiesR0600,
       GetProperties<hip::kPropertiesR0600, hip::Layout::kR0600>},
      {hip::kPropertiesR0000,
       GetProperties<hip::kPropertiesR0000, hip::Layout::kR0000>},
      {hip::kProperties, GetProperties<hip::kProperties, hip::Layout::kR0000>},
      {hip::kGetAttribute, GetAttribute},
      {hip::kGetName, GetText<hip::kGetName>},
      {hip::kGetPciBusId, GetText<hip::kGetPciBusId>},
      {hip::kGetUuid, GetUuid},
      {hip::kTotalMem, TotalMem},
      {hip::kGetErrorString, Explain<hip::kGetErrorString>},
      {hip::kGetErrorName, Explain<hip::kGetErrorName>},
  };
  static const Api kApi{hip::kLibrary, kExports, hip::kInvalidDevice,
                        hip::kInvalidValue, hip::kNotSupported};
  return kApi;
}

}  // namespace gputwin::fake
