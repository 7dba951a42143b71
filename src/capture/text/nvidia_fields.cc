#include "src/capture/text/nvidia_fields.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "src/abi/parts.h"
#include "src/base/text.h"
#include "src/capture/libraries/from_facts.h"
#include "src/capture/text/lines.h"

namespace gputwin {
namespace {

constexpr std::string_view kBrands[] = {"NVIDIA ", "Tesla ", "GeForce ",
                                        "Quadro ", "GRID "};

bool Has(std::span<const std::string_view> cells, std::string_view name) {
  return std::ranges::count(cells, name) > 0;
}

}  // namespace

std::vector<std::string_view> Cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  while (!line.empty()) cells.push_back(Trim(TakeField(line, separator)));
  return cells;
}

std::string_view Known(std::string_view value) {
  return value == "N/A" || value.starts_with('[') || value == "ERR!" ? ""
                                                                     : value;
}

std::optional<bool> Enabled(std::string_view value) {
  if (value != "Enabled" && value != "Disabled") return std::nullopt;
  return value == "Enabled";
}

bool IsCsvHeader(std::span<const std::string_view> cells) {
  const auto has = [cells](std::string_view name) { return Has(cells, name); };
  // Many tables have a column called "name".
  return has("compute_cap") || has("pci.bus_id") || has("pci.device_id") ||
         (has("name") && (has("driver_version") || has("uuid") ||
                          has("index") || has("memory.total [MiB]")));
}

bool ListsNoGpus(std::span<const std::string_view> columns) {
  return Has(columns, "pid") || Has(columns, "retired_pages.address");
}

std::string_view FieldName(std::string_view column) {
  column = Before(column, " [");
  TakePrefix(column, "gpu_");
  return column == "bus_id" ? "pci.bus_id" : column;
}

std::string_view FieldOfQueryLabel(std::string_view section,
                                   std::string_view label) {
  constexpr std::string_view kFields[][3] = {
      {"", "Product Name", "name"},
      {"", "product_name", "name"},
      {"", "GPU UUID", "uuid"},
      {"", "uuid", "uuid"},
      {"PCI", "Device Id", "pci.device_id"},
      {"", "pci_device_id", "pci.device_id"},
      {"PCI", "Sub System Id", "pci.sub_device_id"},
      {"", "pci_sub_system_id", "pci.sub_device_id"},
      {"MIG Mode", "Current", "mig.mode.current"},
      {"", "current_mig", "mig.mode.current"},
      {"Driver Model", "Current", "driver_model.current"},
      {"", "current_dm", "driver_model.current"},
      {"FB Memory Usage", "Total", "memory.total"},
      {"fb_memory_usage", "total", "memory.total"}};
  // A vGPU's licence has a "Product Name" too.
  if (section.ends_with("Licensed Product")) return "";
  for (const auto& [own_section, own_label, field] : kFields) {
    if (label == own_label && (own_section.empty() || own_section == section))
      return field;
  }
  return "";
}

void SetField(std::string_view field, std::string_view value, NvidiaGpu& gpu) {
  const auto set = [field](std::string_view name, auto& member, auto read) {
    if (field == name && !member) member = read;
  };
  if (field == "name" && gpu.name.empty()) gpu.name = value;
  if (field == "uuid" && gpu.uuid.empty()) gpu.uuid = value;
  set("index", gpu.index, ParseNumber(value));
  set("pci.bus_id", gpu.location, PciAddress::Parse(value));
  set("pci.device_id", gpu.pci_ids, ParseNumber(value, 16));
  set("pci.sub_device_id", gpu.subsystem_ids, ParseNumber(value, 16));
  set("memory.total", gpu.memory_mib, LeadingNumber(value));
  set("compute_cap", gpu.capability, ParseCapability(value));
  set("mig.mode.current", gpu.mig, Enabled(value));
}

void SetDetail(const SmiField* field, std::string_view value, NvidiaGpu& gpu) {
  if (field == nullptr || gpu.nvml_facts.Find(field->fact.name) != nullptr)
    return;
  if (std::optional<Fact::Value> read = field->Read(value))
    gpu.nvml_facts.Put(field->fact.name, {*std::move(read)});
}

void SetInstanceField(size_t instance, std::string_view section,
                      std::string_view label, std::string_view value,
                      NvidiaGpu& gpu) {
  Facts own;
  const auto is = [label](std::string_view a, std::string_view b) {
    return label == a || label == b;
  };
  if (is("GPU Instance ID", "gpu_instance_id"))
    own.Set(fact::kInstanceId, ParseNumber(value));
  if (is("Multiprocessor count", "multiprocessor_count"))
    own.Set(fact::kComputeUnits, ParseNumber(value));
  if (is("Total", "total") &&
      (Contains(section, "FB Memory") || Contains(section, "fb_memory")))
    own.Set(fact::kInstanceMemoryMib, LeadingNumber(value));
  AddInstance(gpu.nvml_facts, instance, own);
}

void SetNvlink(uint64_t link, std::string_view speed, NvidiaGpu& gpu) {
  if (!TakeSuffix(speed, " GB/s")) return;
  const std::optional<uint64_t> whole = ParseNumber(TakeField(speed, '.'));
  const auto thousandths = ParseNumber(Cat(speed, "000").substr(0, 3));
  if (!whole || !thousandths) return;
  SetNvlinks(gpu.nvml_facts, link, 1);
  gpu.nvml_facts.Set(fact::kNvlinkSpeed, *whole * 1000 + *thousandths);
}

void ReadListedInstance(std::string_view line, NvidiaGpu& gpu) {
  if (!Contains(line, "(UUID: MIG-")) return;
  gpu.mig = true;
  const auto number = LeadingNumber(After(line, "Device").value_or(""));
  if (!number || !Contains(line, ")")) return;
  Facts own;
  own.Set(fact::kProduct, Cat(gpu.name, " ", Before(line, "Device")));
  own.Set(fact::kUuid, std::string(Before(*After(line, "(UUID:"), ")")));
  AddInstance(gpu.nvml_facts, *number, own);
}

void ReadMeters(std::string_view meters, std::string_view memory,
                NvidiaGpu& gpu) {
  const std::vector<std::string_view> words = Split(meters, " ");
  if (words.size() == 6 && words[4] == "/") {
    size_t i = 0;
    for (const char* name : {"fan.speed", "temperature.gpu", "pstate",
                             "power.draw", "", "enforced.power.limit"})
      SetDetail(FindSmiField(name), words[i++], gpu);
  }
  if (memory == "Not Supported")
    gpu.nvml_facts.SetText(fact::kMemoryBytes.name, kNotSupportedValue);
  const std::string_view total = After(memory, "/").value_or("");
  if (!total.ends_with("MiB") || gpu.memory_mib) return;
  gpu.memory_mib = LeadingNumber(total);
  SetDetail(FindSmiField("memory.used"), memory, gpu);
}

void ReadInstanceRow(std::span<const std::string_view> cells,
                     std::vector<NvidiaGpu>& gpus) {
  const std::vector<std::string_view> ids = Split(cells[0], " ");
  if (cells.size() < 4 || ids.size() != 4 || !ParseNumber(ids[3])) return;
  const auto gpu =
      std::ranges::find(gpus, ParseNumber(ids[0]), &NvidiaGpu::index);
  if (gpu == gpus.end()) return;
  Facts own;
  own.Set(fact::kInstanceId, ParseNumber(ids[1]));
  own.Set(fact::kInstanceMemoryMib,
          LeadingNumber(After(cells[1], "/").value_or("")));
  own.Set(fact::kComputeUnits, LeadingNumber(cells[2]));
  AddInstance(gpu->nvml_facts, *ParseNumber(ids[3]), own);
}

bool TellsOfGpu(const NvidiaGpu& gpu) {
  return gpu.capability || gpu.location || gpu.uuid.starts_with("GPU-") ||
         gpu.pci_ids ||
         std::ranges::any_of(
             kBrands,
             [&](auto brand) { return gpu.name.starts_with(brand); }) ||
         CapabilityOfName(gpu.name);
}

bool IsFragment(std::string_view field, std::string_view value) {
  constexpr size_t kUuidSize = 40;
  if (field == "uuid") return value.size() < kUuidSize;
  if (field == "pci.device_id" || field == "pci.sub_device_id")
    return value.size() < sizeof "0x220410DE" - 1;
  if (field == "pci.bus_id") return !PciAddress::Parse(value);
  if (field == "compute_cap") return !ParseCapability(value);
  // No GPU that nvidia-smi serves has less than 512 MiB.
  if (field == "memory.total")
    return !value.ends_with("MiB") && ParseNumber(value).value_or(0) < 512;
  if (field == "driver_version")
    return !Contains(value, ".") || value.size() - value.rfind('.') < 3;
  return false;
}

bool IsStartOfCell(std::string_view cell, std::string_view above) {
  return TakePrefix(above, cell) && !above.empty() && !IsDigits(above);
}

bool IsStartOfName(std::string_view cell) {
  return !cell.empty() && std::ranges::any_of(kBrands, [cell](auto brand) {
    return brand.starts_with(cell) || cell.starts_with(brand);
  });
}

bool IsWholeName(std::string_view name, std::optional<uint64_t> capability,
                 const std::set<std::string>& other_names) {
  const bool is_shown = other_names.contains(std::string(name));
  const auto longer = other_names.upper_bound(std::string(name));
  const bool starts_another =
      longer != other_names.end() && longer->starts_with(name);
  if (is_shown && !starts_another) return true;
  if (!is_shown && starts_another && (*longer)[name.size()] != ' ')
    return false;
  const std::optional<uint64_t> whole = CapabilityOfName(name);
  const std::optional<uint64_t> cut = CapabilityOfName(Cat(name, "..."));
  if (whole) return whole == cut || whole == capability;
  // A product that the table lacks still has a model's number.
  return !cut && capability &&
         (name.ends_with(" Device") ||
          std::ranges::any_of(name, absl::ascii_isdigit));
}

}  // namespace gputwin
