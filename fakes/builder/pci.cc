// The cards on the PCI bus, their kernel modules and their render nodes.

#include "absl/strings/ascii.h"
#include "fakes/builder/plan.h"
#include "src/base/text.h"
#include "src/target/pci_ids.h"

namespace gputwin::builder {
namespace {

std::string_view DriverOf(const GpuModel& model) {
  if (model.vendor == Vendor::kAmd) return "amdgpu";
  if (model.vendor == Vendor::kNvidia) return "nvidia";
  return model.ip_version >> 22 >= 20 ? "xe" : "i915";
}

uint32_t ClassOf(const GpuModel& model) {
  if (Contains(model.product, "Instinct"))
    return model.target >= "gfx94" ? 0x120000 : 0x038000;
  return model.vendor == Vendor::kNvidia && !Contains(model.product, "GeForce")
             ? 0x030200
             : 0x030000;
}

void AddCard(const Card& card, Snapshot& snapshot) {
  const GpuModel& model = card.model;
  const std::string address = card.address();
  const std::string place =
      Cat("devices/pci", address.substr(0, address.rfind(':')), "/", address);
  const std::string folder = Cat("/sys/", place, "/");
  const std::string_view driver = DriverOf(model);
  const std::string vendor = HexDigits(PciIdOfVendor(model.vendor), 4);
  const std::string device = HexDigits(model.device_id, 4);
  AddLink(snapshot, "/sys/bus/pci/devices/" + address, "../../../" + place);
  AddFile(snapshot, folder + "vendor", Cat("0x", vendor, "\n"));
  AddFile(snapshot, folder + "device", Cat("0x", device, "\n"));
  AddFile(snapshot, folder + "class",
          Cat("0x", HexDigits(ClassOf(model), 6), "\n"));
  AddFile(snapshot, folder + "numa_node", "0\n");
  AddFile(
      snapshot, folder + "uevent",
      Cat("DRIVER=", driver,
          absl::AsciiStrToUpper(Cat("\nPCI_CLASS=", HexDigits(ClassOf(model)),
                                    "\nPCI_ID=", vendor, ":", device)),
          "\nPCI_SLOT_NAME=", address, "\n"));
  AddLink(snapshot, folder + "driver",
          Cat("../../../bus/pci/drivers/", driver));
  AddFolder(snapshot, Cat("/sys/bus/pci/drivers/", driver));
  AddFile(snapshot, Cat("/sys/module/", driver, "/initstate"), "live\n");
  if (model.vendor == Vendor::kNvidia) return;

  if (model.vendor == Vendor::kAmd) {
    AddFile(snapshot, folder + "mem_info_vram_total",
            Cat(card.memory_bytes(), "\n"));
  }
  AddFolder(snapshot, Cat(folder, "drm/renderD", card.render_minor));
  for (int i = 0; i < card.options.partitions; ++i) {
    AddDeviceNode(snapshot, Cat("/dev/dri/renderD", card.render_minor + i),
                  0660, kRenderGroup,
                  card.options.denied_by_cgroup ? "EPERM" : "");
  }
}

}  // namespace

void AddPci(const Plan& plan, Snapshot& snapshot) {
  for (const Card& card : plan.cards) AddCard(card, snapshot);
}

}  // namespace gputwin::builder
