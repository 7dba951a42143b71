#include "fakes/tools/smi_csv.h"

#include <algorithm>
#include <vector>

#include "src/base/printable.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

struct ProcessField {
  std::string_view names;  // Between bars. The first heads its column.
  std::string_view help;
  std::string_view of_gpu = "";  // The field of --query-gpu that it repeats.
  SmiCell (*show)(const SmiProcess&) = nullptr;
  std::string_view unit = "";
};

SmiCell UsedMemory(const SmiProcess& process) {
  return process.used_mib ? SmiCell{Cat(*process.used_mib), true}
                          : SmiCell{"N/A"};
}

constexpr ProcessField kProcessFields[] = {
    {"timestamp", "The time of the query.", "timestamp"},
    {"gpu_name", "The GPU's product.", "name"},
    {"gpu_bus_id", "The GPU's PCI address.", "pci.bus_id"},
    {"gpu_serial", "The GPU's serial number.", "serial"},
    {"gpu_uuid", "The GPU's UUID.", "uuid"},
    {"pid", "The process's id.", "",
     [](const SmiProcess& process) { return SmiCell{Cat(process.pid), true}; }},
    {"process_name|name", "The process's program.", "",
     [](const SmiProcess& process) {
       return SmiCell{process.name, process.name != "N/A"};
     }},
    {"used_gpu_memory|used_memory",
     "The memory that the process uses on the GPU.", "", UsedMemory, "MiB"}};

absl::Status UnknownField(std::string_view name) {
  return absl::InvalidArgumentError(
      Cat("Field \"", Printable(name), "\" is not a valid field to query.\n"));
}

std::string Heading(std::string_view names, std::string_view unit) {
  return Cat(TakeField(names, '|'), unit.empty() ? "" : Cat(" [", unit, "]"));
}

std::string Spelt(const SmiCell& cell, std::string_view unit,
                  SmiCsvStyle style) {
  if (!cell.is_value) return Cat("[", cell.text, "]");
  return style.has_units && !unit.empty() ? Cat(cell.text, " ", unit)
                                          : cell.text;
}

std::string GpuCell(const SmiDevice& gpu, const SmiField& field,
                    SmiCsvStyle style) {
  const SmiCell cell = gpu.Show(field);
  const bool has_no_brackets =
      field.names == "temperature.memory" || field.names.starts_with("fabric.");
  return has_no_brackets ? cell.text : Spelt(cell, field.format.unit, style);
}

std::string HelpEntry(std::string_view names, std::string_view help) {
  return Cat("\"", Join(Split(names, "|"), "\" or \""), "\"\n", help, "\n\n");
}

std::string HelpHeading(std::string_view option) {
  return Cat("List of valid properties to query for the switch \"--", option,
             "\":\n\n");
}

}  // namespace

absl::StatusOr<SmiCsvStyle> ParseSmiCsvStyle(std::string_view format) {
  SmiCsvStyle style;
  for (const std::string_view word : Split(format, ", ")) {
    if (word == "noheader") {
      style.has_header = false;
    } else if (word == "nounits") {
      style.has_units = false;
    } else if (word != "csv") {
      return absl::InvalidArgumentError(Cat(
          "Format modifier \"", Printable(word), "\" is not recognized.\n"));
    }
  }
  return style;
}

absl::StatusOr<std::string> SmiGpuCsv(std::string_view names, SmiCsvStyle style,
                                      std::span<const SmiDevice> gpus) {
  std::vector<std::vector<std::string>> rows(gpus.size() + 1);
  for (const std::string_view name : Split(names, ", ")) {
    const SmiField* field = FindSmiField(name);
    if (field == nullptr) return UnknownField(name);
    // The reasons got their present names in branch 535.
    const bool is_old = name.starts_with("clocks_throttle") && !gpus.empty() &&
                        gpus[0].driver().branch() < 535;
    rows[0].push_back(
        Heading(is_old ? name : field->names, field->format.unit));
    for (size_t i = 0; i < gpus.size(); ++i)
      rows[i + 1].push_back(GpuCell(gpus[i], *field, style));
  }
  if (rows[0].empty()) return UnknownField("");
  std::string text;
  for (size_t i = style.has_header ? 0 : 1; i < rows.size(); ++i)
    Append(text, Join(rows[i], ", "), "\n");
  return text;
}

absl::StatusOr<std::string> SmiProcessCsv(std::string_view names,
                                          SmiCsvStyle style,
                                          std::span<const SmiDevice> gpus) {
  std::vector<const ProcessField*> fields;
  std::vector<std::string> cells;
  for (const std::string_view name : Split(names, ", ")) {
    const auto* field =
        std::ranges::find_if(kProcessFields, [name](const ProcessField& known) {
          return std::ranges::count(Split(known.names, "|"), name) > 0;
        });
    if (field == std::end(kProcessFields)) return UnknownField(name);
    fields.push_back(field);
    cells.push_back(Heading(field->names, field->unit));
  }
  if (fields.empty()) return UnknownField("");
  std::string text = style.has_header ? Join(cells, ", ") + "\n" : "";
  for (const SmiDevice& gpu : gpus) {
    for (const SmiProcess& process : gpu.Processes()) {
      std::ranges::transform(
          fields, cells.begin(), [&](const ProcessField* field) {
            return Spelt(field->show == nullptr ? gpu.Show(field->of_gpu)
                                                : field->show(process),
                         field->unit, style);
          });
      Append(text, Join(cells, ", "), "\n");
    }
  }
  return text;
}

std::string SmiGpuCsvHelp() {
  std::string text = HelpHeading("query-gpu");
  std::vector<std::string_view> path;
  for (const SmiField& field : SmiGpuFields()) {
    path.resize(field.depth);
    path.push_back(SpellingFor(field.label, UINT64_MAX));
    if (field.names.empty()) continue;
    std::vector<std::string_view> headings = path;
    std::erase(headings, "-");
    const bool is_in_report = std::ranges::count(path, "") == 0;
    text += HelpEntry(
        field.names,
        field.fact.name.empty() ? "Not simulated, and always N/A."
        : is_in_report
            ? Cat("What -q shows as ", Join(headings, " / "), ".")
            : "A value from NVML that -q does not show in this form.");
  }
  return text;
}

std::string SmiProcessCsvHelp() {
  std::string text = HelpHeading("query-compute-apps");
  for (const ProcessField& field : kProcessFields)
    text += HelpEntry(field.names, field.help);
  return text;
}

}  // namespace gputwin
