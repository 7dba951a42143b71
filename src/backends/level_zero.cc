// Intel GPUs from the Level Zero loader.

#include "src/abi/level_zero.h"

#include "src/backends/runtime_session.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/target/intel.h"

namespace gputwin {
namespace {

namespace ze = abi::ze;

// Level Zero lists things in two calls: one for the count, one for the items.
// `list` takes a pointer to each.
template <typename Item, typename List>
int ListAll(std::vector<Item>& items, List list) {
  uint32_t count = 0;
  int status = list(&count, nullptr);
  if (status != abi::kSuccess || count == 0) return status;
  if (count > RuntimeSession::kMaxCount) return ze::kInvalidArgument;
  items.resize(count);
  status = list(&count, items.data());
  items.resize(status == abi::kSuccess ? std::min<size_t>(count, items.size())
                                       : 0);
  return status;
}

// A new loader over an old driver has zeInitDrivers but fails it.
std::optional<std::vector<ze::Handle>> Start(RuntimeSession& session) {
  std::vector<ze::Handle> drivers;
  ze::DriverType type{.flags = ze::kDriverTypeGpu};
  const char* function = ze::kInitDrivers.name;
  int status = ListAll(drivers, [&](uint32_t* count, ze::Handle* out) {
    return session.Call(ze::kInitDrivers, count, out, &type);
  });
  if (status == abi::kSuccess && !drivers.empty()) return drivers;

  const int old_status = session.Call(ze::kInit, ze::kInitGpuOnly);
  const bool has_old_way = old_status != RuntimeSession::kMissingSymbol &&
                           old_status != abi::kNotRecorded;
  if (has_old_way || status == RuntimeSession::kMissingSymbol) {
    function = ze::kInit.name;
    status = old_status;
  }
  if (old_status == abi::kSuccess) {
    function = ze::kDriverGet.name;
    status = ListAll(drivers, [&](uint32_t* count, ze::Handle* out) {
      return session.Call(ze::kDriverGet, count, out);
    });
  }
  if (status == abi::kSuccess) return drivers;
  Finding failure = session.Failure(function, status);
  if (status == ze::kUninitialized) {
    failure = {code::kRuntimeNoDevice, function,
               Cat("no driver found a GPU (", failure.message, ")"),
               Severity::kNote, status};
  }
  session.Report(failure);
  return std::nullopt;
}

void AddDetails(RuntimeSession& session, ze::Handle device, Facts& facts) {
  if (ze::PciProperties pci{}; session.Try(ze::kGetPci, device, &pci)) {
    facts.Set(fact::kPciAddress,
              FormatPciAddress(pci.address[0], pci.address[1], pci.address[2],
                               pci.address[3]));
  }
  if (!session.options().all_facts) return;
  std::vector<ze::MemoryProperties> memories;
  const int status =
      ListAll(memories, [&](uint32_t* count, ze::MemoryProperties* out) {
        return session.Call(ze::kGetMemory, device, count, out);
      });
  session.Note(ze::kGetMemory.name, status);
  for (const ze::MemoryProperties& memory : memories) {
    facts.Set(fact::kMemoryBytes,
              facts.Get(fact::kMemoryBytes).value_or(0) + memory.totalSize);
  }
}

void AskDevice(RuntimeSession& session, ze::Handle device, OutBuffer& buffer) {
  Device gpu{Vendor::kIntel};
  ze::IpVersion ip{};
  auto* properties = buffer.ResetAs<ze::DeviceProperties>();
  properties->pNext = &ip;
  if (!session.Require(ze::kGetProperties, device, properties) ||
      properties->type != ze::kDeviceTypeGpu) {
    return;
  }

  Facts& facts = gpu.facts;
  const std::string name = buffer.Text(offsetof(ze::DeviceProperties, name),
                                       sizeof properties->name);
  if (const auto architecture = IntelArchitecture(ip.ipVersion)) {
    facts.Set(fact::kTarget, std::string(*architecture));
  } else if (!name.empty()) {
    facts.Set(fact::kTarget, Printable(name));
  } else {
    session.Report(Finding{code::kRuntimeBadAnswer, ze::kGetProperties.name,
                           "a GPU has no name and no known IP version"});
  }
  if (!name.empty()) facts.Set(fact::kProduct, name);
  facts.Set(fact::kUuid,
            FormatUuid("", buffer.Bytes(offsetof(ze::DeviceProperties, uuid),
                                        sizeof properties->uuid)));
  if (ip.ipVersion != 0) {
    facts.SetText("level_zero.ip_version",
                  Cat(ip.ipVersion >> 22, ".", ip.ipVersion >> 14 & 255, ".",
                      ip.ipVersion & 63));
  }
  // Every real device has an id; without one the other members tell nothing.
  if (properties->deviceId != 0) {
    facts.Set(fact::kPciDeviceId, properties->deviceId);
    facts.Set(fact::kIntegrated,
              (properties->flags & ze::kFlagIntegrated) != 0);
    if ((properties->flags & ze::kFlagSubdevice) != 0)
      facts.Set(fact::kPartition, properties->subdeviceId);
    facts.Set(fact::kClockMhz, properties->coreClockRate);
    facts.Set(fact::kComputeUnits, uint64_t{properties->numSlices} *
                                       properties->numSubslicesPerSlice);
    facts.SetNumber("level_zero.eus_per_subslice",
                    properties->numEUsPerSubslice);
    facts.SetNumber("level_zero.max_allocation_bytes",
                    properties->maxMemAllocSize);
  }
  AddDetails(session, device, facts);
  session.Report(gpu);
}

}  // namespace

void AskLevelZero(RuntimeSession& session) {
  const std::optional<std::vector<ze::Handle>> drivers = Start(session);
  if (!drivers) return;
  OutBuffer buffer;
  for (ze::Handle driver : *drivers) {
    std::vector<ze::Handle> devices;
    const int status = ListAll(devices, [&](uint32_t* count, ze::Handle* out) {
      return session.Call(ze::kDeviceGet, driver, count, out);
    });
    if (status != abi::kSuccess)
      session.Report(session.Failure(ze::kDeviceGet.name, status));
    for (ze::Handle device : devices) AskDevice(session, device, buffer);
  }
  session.ReportAnswered();
}

}  // namespace gputwin
