#include "src/abi/level_zero.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "src/capture/libraries/questioner.h"
#include "src/capture/limits.h"

namespace gputwin {
namespace {

namespace ze = abi::ze;
using Handles = std::vector<ze::Handle>;

constexpr int kLibrary = Questioner::kLibrary;

// Level Zero gives a list in two calls, the first for its length.
template <typename Item, typename Get>
Answer Fetch(std::vector<Item>& items, Get get) {
  uint32_t count = 0;
  int status = get(&count, nullptr);
  items.assign(
      status == abi::kSuccess ? std::min<size_t>(count, kMaxDevices) : 0,
      Item{});
  count = static_cast<uint32_t>(items.size());
  if (count > 0) status = get(&count, items.data());
  items.resize(status == abi::kSuccess ? std::min<size_t>(count, items.size())
                                       : 0);
  return Answer::Status(status);
}

// A struct's bytes, without pNext and the padding before it.
template <typename Struct>
std::string BytesOfStruct(const Struct& value) {
  std::string bytes(BytesOf(value));
  constexpr size_t kSize =
      offsetof(Struct, pNext) + sizeof(void*) - sizeof value.stype;
  return bytes.replace(sizeof value.stype, kSize, kSize, '\0');
}

void AskProperties(Questioner& ask, int index, ze::Handle device) {
  ze::IpVersion version{};
  const bool answered =
      ask.Ask(index, ze::kGetProperties.name, ze::kGetProperties.name, [&] {
        using Properties = ze::DeviceProperties;
        auto* properties = new (ask.buffer<void>()) Properties{};
        properties->pNext = &version;
        const int status = ask.Call(ze::kGetProperties, device, properties);
        if (status != abi::kSuccess) return Answer::Status(status);
        std::string bytes = BytesOfStruct(*properties);
        bytes.replace(offsetof(Properties, numSlices) + sizeof(uint32_t),
                      sizeof(uint32_t), sizeof(uint32_t), '\0');
        ClearAfterText(bytes, offsetof(Properties, name),
                       sizeof properties->name);
        return Answer::Bytes(bytes);
      });
  if (answered && version.ipVersion != 0) {
    ask.Ask(index, ze::kGetProperties.name,
            Query(ze::kGetProperties.name, "ipVersion"),
            [&] { return Answer::Number(version.ipVersion); });
  }
}

void AskDetails(Questioner& ask, int index, ze::Handle device) {
  ask.Ask(index, ze::kGetPci.name, ze::kGetPci.name, [&] {
    auto* pci = new (ask.buffer<void>()) ze::PciProperties{};
    const int status = ask.Call(ze::kGetPci, device, pci);
    return status == abi::kSuccess ? Answer::Bytes(BytesOfStruct(*pci))
                                   : Answer::Status(status);
  });
  ask.Ask(index, ze::kGetMemory.name, ze::kGetMemory.name, [&] {
    using Memory = ze::MemoryProperties;
    std::vector<Memory> memories;
    Answer answer = Fetch(memories, [&](uint32_t* count, Memory* out) {
      return ask.Call(ze::kGetMemory, device, count, out);
    });
    answer.kind = Answer::Kind::kBytes;
    for (const Memory& memory : memories) {
      std::string bytes = BytesOfStruct(memory);
      bytes.replace(offsetof(Memory, maxBusWidth) + sizeof(uint32_t),
                    sizeof(uint32_t), sizeof(uint32_t), '\0');
      ClearAfterText(bytes, offsetof(Memory, name), sizeof memory.name);
      answer.data += bytes;
    }
    return answer;
  });
}

void AskDevices(Questioner& ask, const Handles& drivers) {
  std::vector<std::pair<size_t, ze::Handle>> devices;
  for (size_t i = 0; i < drivers.size(); ++i) {
    Handles own;
    const auto get = [&](uint32_t* count, ze::Handle* out) {
      return ask.Call(ze::kDeviceGet, drivers[i], count, out);
    };
    ask.Ask(
        kLibrary, ze::kDeviceGet.name, Query(ze::kDeviceGet.name, i),
        [&] { return Fetch(own, get); },
        /*only_failure=*/true);
    for (ze::Handle device : own) devices.emplace_back(i, device);
  }
  const int count = ask.Count(std::ssize(devices));
  for (int i = 0; i < count; ++i) {
    if (devices[i].first > 0) {
      ask.Ask(i, ze::kDeviceGet.name, "driver",
              [&] { return Answer::Number(devices[i].first); });
    }
    AskProperties(ask, i, devices[i].second);
  }
  for (int i = 0; i < count; ++i) AskDetails(ask, i, devices[i].second);
}

void AskLevelZero(Questioner& ask) {
  Handles drivers;
  ze::DriverType type{.flags = ze::kDriverTypeGpu};
  ask.Ask(kLibrary, ze::kInitDrivers.name, ze::kInitDrivers.name, [&] {
    return Fetch(drivers, [&](uint32_t* count, ze::Handle* out) {
      return ask.Call(ze::kInitDrivers, count, out, &type);
    });
  });
  if (!drivers.empty()) AskDevices(ask, drivers);

  // The older way to start, which is the only one for some loaders and drivers.
  if (!ask.Status(kLibrary, ze::kInit, ze::kInitGpuOnly)) return;
  Handles old_drivers;
  ask.Ask(kLibrary, ze::kDriverGet.name, ze::kDriverGet.name, [&] {
    return Fetch(old_drivers, [&](uint32_t* count, ze::Handle* out) {
      return ask.Call(ze::kDriverGet, count, out);
    });
  });
  if (drivers.empty()) AskDevices(ask, old_drivers);
}

constexpr const char* kSymbols[] = {
    ze::kInitDrivers.name, ze::kInit.name,          ze::kDriverGet.name,
    ze::kDeviceGet.name,   ze::kGetProperties.name, ze::kGetMemory.name,
    ze::kGetPci.name};

}  // namespace

constinit const LibrarySweep kLevelZeroSweep{&ze::kLibrary, kSymbols,
                                             AskLevelZero};

}  // namespace gputwin
