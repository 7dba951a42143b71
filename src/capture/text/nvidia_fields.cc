#include "src/capture/text/nvidia_fields.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "src/abi/nvml.h"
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

void SetDetail(const SmiField* field, std::string_view value, Facts& facts) {
  if (field == nullptr || !field->is_kept()) return;
  std::optional<Fact::Value> read = field->format.Read(value);
  const std::string_view name = field->fact.name;
  // Such a field keeps the text of an error too.
  if (!read && name.starts_with("printed.") && !Known(value).empty())
    read = std::string(value);
  if (!read) return;
  // Several fields may each give some bits of one fact.
  const uint64_t* bits = std::get_if<uint64_t>(&*read);
  if (const auto others = facts.Number(name);
      others && bits != nullptr && (*others & field->format.mask) == 0 &&
      field->format.kind == SmiFormat::Kind::kWord) {
    facts.SetNumber(name, *others | *bits);
  } else if (facts.Find(name) == nullptr) {
    facts.Put(name, {*std::move(read)});
  }
}

void SetDetails(std::span<const SmiField> fields, std::string_view value,
                Facts& facts) {
  if (fields.size() > 1 && value != kNotSupportedValue) return;
  for (const SmiField& field : fields) {
    // `-q` hides these, so its "N/A" tells nothing.
    const bool may_be_hidden = field.when == SmiField::When::kInRack ||
                               field.when == SmiField::When::kOnSwitch;
    if (!may_be_hidden || value != kNotSupportedValue)
      SetDetail(&field, value, facts);
  }
}

void AddSupportedClock(std::string_view label, std::string_view value,
                       Facts& facts) {
  const bool is_memory = label == "Memory" || label == "value";
  const bool is_graphics =
      label == "Graphics" || label == "supported_graphics_clock";
  if (!TakeSuffix(value, " MHz") || !IsDigits(value)) return;
  if (is_memory && facts.Find(kSupportedClocks.name) == nullptr)
    facts.Set(kSupportedClocks, "");
  const auto lists = facts.all().find(kSupportedClocks.name);
  if (lists != facts.all().end() && (is_memory || is_graphics)) {
    Append(std::get<std::string>(lists->second.value), is_memory ? ";" : " ",
           value);
  }
}

void SetNvlink(uint64_t link, std::string_view speed, NvidiaGpu& gpu) {
  if (speed == "<inactive>")
    gpu.nvml_facts.Put(Cat(fact::kNvlinkActive.name, ".", link), {false});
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
      SetDetail(FindSmiField(name), words[i++], gpu.nvml_facts);
  }
  if (memory == "Not Supported")
    gpu.nvml_facts.SetText(fact::kMemoryBytes.name, kNotSupportedValue);
  const std::string_view total = After(memory, "/").value_or("");
  if (!total.ends_with("MiB") || gpu.memory_mib) return;
  gpu.memory_mib = LeadingNumber(total);
  SetDetail(FindSmiField("memory.used"), memory, gpu.nvml_facts);
}

void ReadModes(std::string_view mode, std::string_view display,
               std::string_view errors, NvidiaGpu& gpu) {
  const auto set = [&gpu](std::string_view name, std::string_view value) {
    SetDetail(FindSmiField(name),
              value == "On"    ? "Enabled"
              : value == "Off" ? "Disabled"
                               : value,
              gpu.nvml_facts);
  };
  set(IsDriverModel(mode) ? "driver_model.current" : "persistence_mode", mode);
  set("display_active", display);
  set("ecc.mode.current", IsDigits(errors) ? "On" : errors);
  set("ecc.errors.uncorrected.volatile.total", IsDigits(errors) ? errors : "");
}

bool IsDriverModel(std::string_view mode) {
  return std::ranges::count(abi::nvml::kDriverModelWords, mode) > 0;
}

void ReadUse(std::string_view cell, NvidiaGpu& gpu) {
  SetDetail(FindSmiField("utilization.gpu"), TakeField(cell, ' '),
            gpu.nvml_facts);
  cell = Trim(cell);
  SetDetail(FindSmiField("compute_mode"),
            cell == "E. Process" ? "Exclusive_Process" : cell, gpu.nvml_facts);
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
  own.SetNumber("compute_instance", ParseNumber(ids[2]));
  own.Set(fact::kInstanceMemoryMib,
          LeadingNumber(After(cells[1], "/").value_or("")));
  own.Set(fact::kComputeUnits, LeadingNumber(cells[2]));
  if (const auto counts = Split(cells[3], " "); counts.size() == 5) {
    size_t i = 0;
    for (const char* name : {"copy_engines", "encoders", "decoders",
                             "flow_accelerators", "jpeg_decoders"})
      own.SetNumber(name, ParseNumber(counts[i++]));
  }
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
