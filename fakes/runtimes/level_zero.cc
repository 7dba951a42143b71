#include "src/abi/level_zero.h"

#include <algorithm>

#include "fakes/runtimes/api.h"

namespace gputwin::fake {
namespace {

namespace ze = abi::ze;

Runtime& Ze() { return ActiveRuntime(ze::kLibrary); }

// Drivers and devices are numbered alike.
ze::Handle HandleAt(uint64_t index) {
  return reinterpret_cast<ze::Handle>(HandleOf(index));
}
int64_t IndexAt(ze::Handle handle) {
  return IndexOf(reinterpret_cast<abi::Word>(handle));
}

ze::Handle DriverOf(const Answers* device) {
  return HandleAt(NumberOf(*device, "driver").value_or(0));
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
  if (drivers.empty()) drivers.push_back(HandleAt(0));
  return ListHandles(Ze().Ask(function), drivers, count, out);
}

int InitDrivers(uint32_t* count, ze::Handle* drivers, ze::DriverType*) {
  return ListDrivers(ze::kInitDrivers.name, count, drivers);
}
int DriverGet(uint32_t* count, ze::Handle* drivers) {
  return ListDrivers(ze::kDriverGet.name, count, drivers);
}

int DeviceGet(ze::Handle driver, uint32_t* count, ze::Handle* out) {
  std::vector<ze::Handle> devices;
  for (size_t i = 0; i < Ze().devices().size(); ++i) {
    if (DriverOf(Ze().devices()[i]) == driver) devices.push_back(HandleAt(i));
  }
  return ListHandles(
      Ze().SucceedByDefault(ze::kDeviceGet.name, std::nullopt,
                            Query(ze::kDeviceGet.name, IndexAt(driver))),
      devices, count, out);
}

int GetZeProperties(ze::Handle device, ze::DeviceProperties* properties) {
  const int status =
      ServeQuery(ze::kLibrary, ze::kGetProperties.row, device, properties);
  if (status != abi::kSuccess) return status;
  const std::optional<uint64_t> version =
      NumberOf(*Ze().devices()[IndexAt(device)], ze::kIpVersionKey);
  // Every extension begins as this one does.
  for (auto* next = static_cast<ze::IpVersion*>(properties->pNext);
       next != nullptr; next = static_cast<ze::IpVersion*>(next->pNext)) {
    if (next->stype == ze::kIpVersionTag && version) next->ipVersion = *version;
  }
  return status;
}

int GetZeMemory(ze::Handle device, uint32_t* count, ze::MemoryProperties* out) {
  const Reply reply = Ze().Ask(ze::kGetMemory.name, IndexAt(device));
  const std::string_view bytes =
      reply.ok() ? std::string_view(reply.answer().data) : "";
  return ListItems(
      reply, bytes.size() / sizeof *out, count, out, [&](uint32_t i) {
        FillTagged(&out[i], sizeof *out, bytes.substr(i * sizeof *out));
      });
}

}  // namespace

std::vector<Api::Export> LevelZeroFunctions() {
  return {{ze::kInitDrivers, InitDrivers},
          {ze::kDriverGet, DriverGet},
          {ze::kDeviceGet, DeviceGet},
          {ze::kGetProperties, GetZeProperties},
          {ze::kGetMemory, GetZeMemory}};
}

}  // namespace gputwin::fake
