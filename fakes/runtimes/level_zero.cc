#include "src/abi/level_zero.h"

#include <algorithm>

#include "fakes/runtimes/runtime.h"

namespace gputwin::fake {
namespace {

namespace ze = abi::ze;

Runtime& Ze() { return ActiveRuntime(LevelZeroApi()); }

// A driver's or a device's handle is its number plus one.
ze::Handle HandleOf(uint64_t number) {
  return reinterpret_cast<ze::Handle>(number + 1);
}
int64_t NumberOf(ze::Handle handle) {
  return reinterpret_cast<intptr_t>(handle) - 1;
}

ze::Handle DriverOf(const Answers* device) {
  const Answer* driver = FindAnswer(*device, "driver");
  return HandleOf(driver == nullptr ? 0 : driver->number);
}

// Asked for no items, gives their count; else gives as many as were asked for.
template <typename Copy>
int ListItems(const Reply& reply, size_t total, uint32_t* count,
              const void* items, Copy copy) {
  return reply.Write(count, [&] {
    const bool counting = *count == 0 || items == nullptr;
    *count = counting ? total : std::min<size_t>(*count, total);
    for (uint32_t i = 0; !counting && i < *count; ++i) copy(i);
  });
}

int ListHandles(const Reply& reply, const std::vector<ze::Handle>& handles,
                uint32_t* count, ze::Handle* out) {
  return ListItems(reply, handles.size(), count, static_cast<void*>(out),
                   [&](uint32_t i) { out[i] = handles[i]; });
}

int ListDrivers(const char* function, uint32_t* count, ze::Handle* out) {
  std::vector<ze::Handle> drivers;
  for (const Answers* device : Ze().devices()) {
    if (std::ranges::count(drivers, DriverOf(device)) == 0)
      drivers.push_back(DriverOf(device));
  }
  if (drivers.empty()) drivers.push_back(HandleOf(0));
  return ListHandles(Ze().Ask(function), drivers, count, out);
}

// Fills a struct, but keeps the type tag and the chain that the caller set.
template <typename T>
void Fill(T& out, std::string_view bytes) {
  T recorded{};
  bytes.copy(reinterpret_cast<char*>(&recorded), sizeof recorded);
  recorded.stype = out.stype;
  recorded.pNext = out.pNext;
  out = recorded;
}

int InitDrivers(uint32_t* count, ze::Handle* drivers, ze::DriverType*) {
  return ListDrivers(ze::kInitDrivers.name, count, drivers);
}
int Init(uint32_t) { return Ze().Ask(ze::kInit.name).status(); }
int DriverGet(uint32_t* count, ze::Handle* drivers) {
  return ListDrivers(ze::kDriverGet.name, count, drivers);
}

int DeviceGet(ze::Handle driver, uint32_t* count, ze::Handle* out) {
  std::vector<ze::Handle> devices;
  for (size_t i = 0; i < Ze().devices().size(); ++i) {
    if (DriverOf(Ze().devices()[i]) == driver) devices.push_back(HandleOf(i));
  }
  return ListHandles(Ze().Check(ze::kDeviceGet.name, std::nullopt,
                                Query(ze::kDeviceGet.name, NumberOf(driver))),
                     devices, count, out);
}

int GetProperties(ze::Handle device, ze::DeviceProperties* properties) {
  const Reply reply = Ze().AskDevice(ze::kGetProperties.name, NumberOf(device));
  return reply.Write(properties, [&] {
    Fill(*properties, reply.answer().data);
    properties->name[sizeof properties->name - 1] = '\0';
    const Answer* version =
        FindAnswer(*Ze().devices()[NumberOf(device)],
                   Query(ze::kGetProperties.name, "ipVersion"));
    // Every extension begins as this one does.
    for (auto* next = static_cast<ze::IpVersion*>(properties->pNext);
         next != nullptr; next = static_cast<ze::IpVersion*>(next->pNext)) {
      if (next->stype == ze::kIpVersionTag && version != nullptr)
        next->ipVersion = version->number;
    }
  });
}

int GetMemory(ze::Handle device, uint32_t* count, ze::MemoryProperties* out) {
  const Reply reply = Ze().AskDevice(ze::kGetMemory.name, NumberOf(device));
  const std::string_view bytes =
      reply.ok() ? std::string_view(reply.answer().data) : "";
  return ListItems(
      reply, bytes.size() / sizeof *out, count, out,
      [&](uint32_t i) { Fill(out[i], bytes.substr(i * sizeof *out)); });
}

int GetPci(ze::Handle device, ze::PciProperties* pci) {
  const Reply reply = Ze().AskDevice(ze::kGetPci.name, NumberOf(device));
  return reply.Write(pci, [&] { Fill(*pci, reply.answer().data); });
}

}  // namespace

const Api& LevelZeroApi() {
  static const Api::Export kExports[] = {
      {ze::kInitDrivers, InitDrivers},
      {ze::kInit, Init},
      {ze::kDriverGet, DriverGet},
      {ze::kDeviceGet, DeviceGet},
      {ze::kGetProperties, GetProperties},
      {ze::kGetMemory, GetMemory},
      {ze::kGetPci, GetPci},
  };
  static const Api kApi{ze::kLibrary, kExports, ze::kInvalidArgument,
                        ze::kInvalidArgument, ze::kUnsupportedFeature};
  return kApi;
}

}  // namespace gputwin::fake
