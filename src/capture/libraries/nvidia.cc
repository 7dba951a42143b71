#include <cstddef>
#include <vector>

#include "src/abi/cuda.h"
#include "src/abi/nvml.h"
#include "src/capture/libraries/questioner.h"

namespace gputwin {
namespace {

namespace cuda = abi::cuda;
namespace nvml = abi::nvml;

constexpr int kLibrary = Questioner::kLibrary;

// Each device that can be reached: its index and its handle. `get` takes both.
template <typename Handle, typename Get>
std::vector<std::pair<int, Handle>> Handles(Questioner& ask, int count,
                                            const char* function, Get get) {
  std::vector<std::pair<int, Handle>> handles;
  for (int i = 0; i < count; ++i) {
    Handle handle{};
    if (ask.Ask(
            i, function, function,
            [&] { return Answer::Status(get(i, &handle)); },
            /*only_failure=*/true)) {
      handles.emplace_back(i, handle);
    }
  }
  return handles;
}

void AskCudaDevices(Questioner& ask, int count) {
  constexpr int kLastAttribute = 160;
  const auto devices =
      Handles<int>(ask, count, cuda::kDeviceGet.name, [&](int i, int* device) {
        return ask.Call(cuda::kDeviceGet, device, i);
      });
  const auto attribute = [&](int i, int device, int id) {
    ask.Value(i, Query(cuda::kGetAttribute.name, id), AsInt,
              cuda::kGetAttribute, ask.buffer<int>(), id, device);
  };
  for (const auto& [i, device] : devices) {
    attribute(i, device, cuda::kCapabilityMajor);
    attribute(i, device, cuda::kCapabilityMinor);
  }
  for (const auto& [i, device] : devices) {
    for (const auto entry : {cuda::kGetName, cuda::kGetPciBusId}) {
      ask.Value(i, entry.name, AsText, entry, ask.buffer<char>(),
                Questioner::kTextSize, device);
    }
    for (const auto entry : {cuda::kGetUuid, cuda::kGetUuidV2}) {
      ask.Value(i, entry.name, AsBytes<cuda::kUuidSize>, entry,
                ask.buffer<void>(), device);
    }
    ask.Value(i, cuda::kTotalMem.name, AsSize, cuda::kTotalMem,
              ask.buffer<size_t>(), device);
    for (int id = 1; id <= kLastAttribute; ++id) {
      if (id != cuda::kCapabilityMajor && id != cuda::kCapabilityMinor)
        attribute(i, device, id);
    }
  }
}

void AskCuda(Questioner& ask) {
  ask.Value(kLibrary, cuda::kDriverGetVersion.name, AsInt,
            cuda::kDriverGetVersion, ask.buffer<int>());
  int count = 0;
  if (ask.Status(kLibrary, cuda::kInit, 0U) &&
      ask.Status(kLibrary, cuda::kGetCount, &count)) {
    AskCudaDevices(ask, ask.Count(count));
  }
  constexpr int kErrors[] = {cuda::kInvalidValue,       cuda::kNotInitialized,
                             cuda::kStubLibrary,        cuda::kNoDevice,
                             cuda::kInvalidDevice,      cuda::kNotSupported,
                             cuda::kSystemNotReady,     cuda::kDriverMismatch,
                             cuda::kCompatNotSupported, cuda::kUnknown};
  ask.Explain(cuda::kGetErrorString, kErrors);
  ask.Explain(cuda::kGetErrorName, kErrors);
}

Answer AsPciInfo(std::string_view buffer) {
  Answer answer = AsBytes<sizeof(nvml::PciInfo)>(buffer);
  ClearAfterText(answer.data, offsetof(nvml::PciInfo, busIdLegacy),
                 sizeof nvml::PciInfo::busIdLegacy);
  ClearAfterText(answer.data, offsetof(nvml::PciInfo, busId),
                 sizeof nvml::PciInfo::busId);
  return answer;
}

// What is free and in use changes from one moment to the next.
Answer AsMemory(std::string_view buffer) {
  return Answer::Bytes(
      BytesOf(nvml::Memory{.total = UnsignedIn(buffer, sizeof(uint64_t))}));
}

Answer AsCapability(std::string_view buffer) {
  return Answer::Number(AsInt(buffer).number * 100 +
                        AsInt(buffer.substr(sizeof(int))).number);
}

void AskNvmlDevices(Questioner& ask, int count) {
  const auto devices = Handles<nvml::Device>(
      ask, count, nvml::kGetHandle.name, [&](int i, nvml::Device* device) {
        return ask.Call(nvml::kGetHandle, i, device);
      });
  for (const auto& [i, device] : devices) {
    ask.Value(i, nvml::kGetCapability.name, AsCapability, nvml::kGetCapability,
              device, ask.buffer<int>(), ask.buffer<int>() + 1);
  }
  for (const auto& [i, device] : devices) {
    for (const nvml::GetText entry : {nvml::kGetName, nvml::kGetUuid}) {
      ask.Value(i, entry.name, AsText, entry, device, ask.buffer<char>(),
                Questioner::kTextSize);
    }
    ask.Value(i, nvml::kGetPciInfo.name, AsPciInfo, nvml::kGetPciInfo, device,
              ask.buffer<nvml::PciInfo>());
    ask.Value(i, nvml::kGetMemory.name, AsMemory, nvml::kGetMemory, device,
              ask.buffer<nvml::Memory>());
    ask.Value(i, nvml::kGetMigMode.name, AsInt, nvml::kGetMigMode, device,
              ask.buffer<unsigned>(), ask.buffer<unsigned>() + 1);
  }
}

void AskNvml(Questioner& ask) {
  const bool has_flags = ask.Has(nvml::kInitWithFlags.name);
  const bool started = ask.Ask(
      kLibrary, has_flags ? nvml::kInitWithFlags.name : nvml::kInit.name,
      nvml::kInit.name, [&] {
        return Answer::Status(
            has_flags ? ask.Call(nvml::kInitWithFlags, nvml::kNoAttach)
                      : ask.Call(nvml::kInit));
      });
  if (started) {
    if (unsigned count = 0; ask.Status(kLibrary, nvml::kGetCount, &count))
      AskNvmlDevices(ask, ask.Count(count));
    ask.Value(kLibrary, nvml::kGetDriverVersion.name, AsText,
              nvml::kGetDriverVersion, ask.buffer<char>(),
              Questioner::kTextSize);
    ask.Value(kLibrary, nvml::kGetCudaVersion.name, AsInt,
              nvml::kGetCudaVersion, ask.buffer<int>());
  }
  constexpr int kErrors[] = {nvml::kUninitialized,   nvml::kInvalidArgument,
                             nvml::kNotSupported,    nvml::kInsufficientSize,
                             nvml::kDriverNotLoaded, nvml::kVersionMismatch,
                             nvml::kUnknown};
  ask.Explain(nvml::kErrorString, kErrors);
}

constexpr const char* kCudaSymbols[] = {
    cuda::kInit.name,         cuda::kDriverGetVersion.name,
    cuda::kGetCount.name,     cuda::kDeviceGet.name,
    cuda::kGetAttribute.name, cuda::kGetName.name,
    cuda::kGetPciBusId.name,  cuda::kGetUuid.name,
    cuda::kGetUuidV2.name,    cuda::kTotalMem.name,
    cuda::kGetErrorName.name, cuda::kGetErrorString.name};

constexpr const char* kNvmlSymbols[] = {nvml::kInit.name,
                                        nvml::kInitWithFlags.name,
                                        nvml::kShutdown.name,
                                        nvml::kErrorString.name,
                                        nvml::kGetDriverVersion.name,
                                        nvml::kGetCudaVersion.name,
                                        nvml::kGetCount.name,
                                        nvml::kGetHandle.name,
                                        nvml::kGetName.name,
                                        nvml::kGetUuid.name,
                                        nvml::kGetPciInfo.name,
                                        nvml::kGetMemory.name,
                                        nvml::kGetCapability.name,
                                        nvml::kGetMigMode.name};

}  // namespace

constinit const LibrarySweep kCudaSweep{&cuda::kLibrary, kCudaSymbols, AskCuda};
constinit const LibrarySweep kNvmlSweep{&nvml::kLibrary, kNvmlSymbols, AskNvml};

}  // namespace gputwin
