// Level Zero's answers.

#include <cstring>

#include "fakes/builder/plan.h"
#include "src/abi/level_zero.h"

namespace gputwin::builder {
namespace {

namespace ze = abi::ze;

// A struct whose padding is zero too, so that its bytes are always the same.
template <typename T>
void Clear(T& value) {
  const uint32_t tag = value.stype;
  std::memset(static_cast<void*>(&value), 0, sizeof value);
  value.stype = tag;
}

Answers DeviceAnswers(const Card& card) {
  const GpuModel& model = card.model;
  ze::DeviceProperties device{};
  Clear(device);
  device.type = ze::kDeviceTypeGpu;
  device.vendorId = 0x8086;
  device.deviceId = model.device_id;
  device.flags = model.integrated ? ze::kFlagIntegrated : 0;
  device.coreClockRate = model.clock_mhz;
  device.maxMemAllocSize = card.memory_bytes();
  device.numEUsPerSubslice = model.target == "acm_g10" ? 16 : 8;
  device.numSubslicesPerSlice = 4;
  device.numSlices = model.units / 4;
  card.uuid().copy(reinterpret_cast<char*>(device.uuid), sizeof device.uuid);
  CopyText(device.name, model.product);

  ze::MemoryProperties memory{};
  Clear(memory);
  memory.maxClockRate = model.memory_clock_mhz;
  memory.maxBusWidth = model.bus_width;
  memory.totalSize = card.memory_bytes();

  ze::PciProperties pci{};
  Clear(pci);
  pci.address[0] = card.domain;
  pci.address[1] = card.bus;
  pci.address[2] = card.slot;
  return {{ze::kGetProperties.name, Answer::Bytes(BytesOf(device))},
          {Query(ze::kGetProperties.name, "ipVersion"),
           Answer::Number(model.ip_version)},
          {ze::kGetMemory.name, Answer::Bytes(BytesOf(memory))},
          {ze::kGetPci.name, Answer::Bytes(BytesOf(pci))}};
}

}  // namespace

void AddIntel(const Plan& plan, Snapshot& snapshot) {
  const std::vector<Card> cards = plan.CardsOf(Vendor::kIntel);
  if (cards.empty()) return;
  const std::string folder = "/usr/lib/x86_64-linux-gnu/";
  LibraryRecord& library = AddLibrary(
      snapshot, ze::kLibrary.id,
      plan.LibraryPath(folder + "libze_loader.so.1", "ze_loader.dll"),
      {ze::kInitDrivers.name, ze::kInit.name, ze::kDriverGet.name});
  library.mapped_files.push_back(
      plan.LibraryPath(folder + "libze_intel_gpu.so.1", "ze_intel_gpu64.dll"));
  for (const Card& card : cards)
    library.listing.devices.push_back(DeviceAnswers(card));
}

}  // namespace gputwin::builder
