#include "fakes/tools/nvidia_smi.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "src/abi/forms.h"
#include "src/abi/nvml.h"
#include "src/base/names.h"
#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/capture/text/smi_fields.h"
#include "src/host/absl_text.h"

namespace gputwin {
namespace {

namespace nvml = abi::nvml;

// The original's exit statuses.
constexpr int kExitBadField = 2;
constexpr int kExitNotFound = 6;
constexpr int kExitNoLibrary = 12;
constexpr int kExitNoFunction = 13;
constexpr int kExitOther = 255;

struct Field {
  std::string_view name;
  std::string_view other_name = "";
  std::string_view unit = "";
};

constexpr Field kFields[] = {{"index"},
                             {"count"},
                             {"name", "gpu_name"},
                             {"uuid", "gpu_uuid"},
                             {"driver_version"},
                             {"compute_cap"},
                             {"pci.bus_id", "gpu_bus_id"},
                             {"pci.domain"},
                             {"pci.bus"},
                             {"pci.device"},
                             {"pci.device_id"},
                             {"memory.total", "", "MiB"},
                             {"memory.free", "", "MiB"},
                             {"mig.mode.current"},
                             {"mig.mode.pending"}};

// The original has further fields that start so, which no fact gives.
constexpr std::string_view kUnrecordedPrefixes[] = {
    "accounting.", "clocks",       "display_",  "driver_model",      "ecc.",
    "enforced.",   "fan.",         "inforom.",  "pci.sub_device_id", "pcie.",
    "power.",      "temperature.", "timestamp", "utilization."};

using Gpu = std::map<std::string_view, std::string>;  // By Field::name.

template <typename Signature, typename... Arguments>
int Call(const Library& library, abi::Entry<Signature> entry,
         Arguments... arguments) {
  auto* function = reinterpret_cast<Signature*>(library.Symbol(entry.name));
  return function == nullptr ? kExitNoFunction : function(arguments...);
}

void Describe(const Library& library, nvml::Device device, Gpu& gpu) {
  const auto ask = [&](auto entry, auto... arguments) {
    return Call(library, entry, device, arguments...) == abi::kSuccess;
  };
  char text[96];
  constexpr unsigned kSize = sizeof text;
  if (ask(nvml::kGetName, text, kSize)) gpu["name"] = Printable(text);
  if (ask(nvml::kGetUuid, text, kSize)) gpu["uuid"] = Printable(text);
  if (Call(library, nvml::kGetDriverVersion, text, kSize) == abi::kSuccess)
    gpu["driver_version"] = Printable(text);
  if (int major = 0, minor = 0; ask(nvml::kGetCapability, &major, &minor))
    gpu["compute_cap"] = Cat(major, ".", minor);
  if (nvml::PciInfo pci{}; ask(nvml::kGetPciInfo, &pci)) {
    pci.busId[sizeof pci.busId - 1] = '\0';
    gpu["pci.bus_id"] = Printable(pci.busId);
    gpu["pci.domain"] = absl::StrFormat("0x%04X", pci.domain);
    gpu["pci.bus"] = absl::StrFormat("0x%02X", pci.bus);
    gpu["pci.device"] = absl::StrFormat("0x%02X", pci.device);
    gpu["pci.device_id"] = absl::StrFormat("0x%08X", pci.pciDeviceId);
  }
  if (nvml::Memory memory{}; ask(nvml::kGetMemory, &memory)) {
    gpu["memory.total"] = Cat(memory.total >> 20);
    gpu["memory.free"] = Cat(memory.free >> 20);
    gpu["memory.used"] = "0";  // Unless a reading tells more.
  }
  if (unsigned now = 0, next = 0; ask(nvml::kGetMigMode, &now, &next)) {
    gpu["mig.mode.current"] = now == nvml::kMigEnabled ? "Enabled" : "Disabled";
    gpu["mig.mode.pending"] =
        next == nvml::kMigEnabled ? "Enabled" : "Disabled";
  }
}

std::string_view HeadingOf(const SmiField& field) {
  return field.names.substr(0, field.names.find('|'));
}

// Asks the query that gives a field's fact.
void AddField(const Library& library, nvml::Device device,
              const SmiField& field, Gpu& gpu) {
  abi::OutBuffer buffer;
  for (const abi::Question& question :
       abi::QuestionsOf(nvml::kLibrary, abi::Scope::kDevice)) {
    const auto gives_it = [&field](const abi::Member& member) {
      return member.fact.name == field.fact.name;
    };
    if (std::ranges::none_of(question.members(), gives_it)) continue;
    void* function = library.Symbol(question.row->name);
    if (function == nullptr ||
        question.Ask(function, reinterpret_cast<abi::Word>(device), buffer) !=
            abi::kSuccess)
      return;
    abi::ReadResult(question, question.Result(buffer), "",
                    [&](const std::string& name, const abi::Value& value) {
                      if (name == field.fact.name)
                        gpu[HeadingOf(field)] = Printable(field.Write(value));
                    });
  }
}

std::string ValueOf(const Gpu& gpu, std::string_view field) {
  const auto found = gpu.find(field);
  return found == gpu.end() ? "[N/A]" : found->second;
}

std::string StartFailure(const Library& library, int status) {
  if (status == nvml::kDriverNotLoaded) {
    return "NVIDIA-SMI has failed because it couldn't communicate with the "
           "NVIDIA driver.\n";
  }
  auto* explain = reinterpret_cast<decltype(nvml::kErrorString)::Function*>(
      library.Symbol(nvml::kErrorString.name));
  return Cat("Failed to initialize NVML: ",
             explain == nullptr ? "Unknown Error" : Printable(explain(status)),
             "\n");
}

std::vector<Gpu> ListGpus(const Library& library, unsigned count,
                          std::string_view query) {
  std::vector<Gpu> gpus;
  for (unsigned index = 0; index < count; ++index) {
    Gpu& gpu =
        gpus.emplace_back(Gpu{{"index", Cat(index)}, {"count", Cat(count)}});
    if (nvml::Device device = nullptr;
        Call(library, nvml::kGetHandle, index, &device) == abi::kSuccess) {
      Describe(library, device, gpu);
      for (const std::string_view name : Split(query, ", ")) {
        if (const SmiField* field = FindSmiField(name))
          AddField(library, device, *field, gpu);
      }
    }
  }
  return gpus;
}

// Nothing is chosen if one of `ids` names no GPU.
std::vector<Gpu> Choose(const std::vector<Gpu>& gpus, std::string_view ids) {
  std::vector<Gpu> chosen;
  for (const std::string_view id : Split(ids, ",")) {
    const auto found = std::ranges::find_if(gpus, [id](const Gpu& gpu) {
      return ValueOf(gpu, "index") == id || ValueOf(gpu, "uuid") == id ||
             (Contains(id, ":") &&
              ValueOf(gpu, "pci.bus_id")
                  .ends_with(absl::AsciiStrToUpper(Absl(id))));
    });
    if (found == gpus.end()) return {};
    chosen.push_back(*found);
  }
  return chosen;
}

NvidiaSmiResult AnswerQuery(std::string_view query, std::string_view format,
                            const std::vector<Gpu>& gpus) {
  std::vector<std::vector<std::string>> rows(gpus.size() + 1);
  for (const std::string_view name : Split(query, ", ")) {
    const Field* known = std::ranges::find_if(kFields, [name](const Field& f) {
      return f.name == name || f.other_name == name;
    });
    const SmiField* detail = FindSmiField(name);
    if (known == std::end(kFields) && detail == nullptr &&
        std::ranges::none_of(kUnrecordedPrefixes, [name](auto prefix) {
          return name.starts_with(prefix);
        })) {
      return {Cat("Field \"", Printable(name),
                  "\" is not a valid field to query.\n\n"),
              kExitBadField};
    }
    const Field field = known != std::end(kFields) ? *known
                        : detail != nullptr
                            ? Field{HeadingOf(*detail), "", detail->unit}
                            : Field{name};
    rows[0].push_back(
        Cat(Printable(field.name),
            field.unit.empty() ? "" : Cat(" [", field.unit, "]")));
    for (size_t i = 0; i < gpus.size(); ++i) {
      const bool unit = !field.unit.empty() && gpus[i].contains(field.name) &&
                        !Contains(format, "nounits");
      rows[i + 1].push_back(
          Cat(ValueOf(gpus[i], field.name), unit ? Cat(" ", field.unit) : ""));
    }
  }
  std::string text;
  for (size_t i = Contains(format, "noheader") ? 1 : 0; i < rows.size(); ++i)
    Append(text, Join(rows[i], ", "), "\n");
  return {text};
}

}  // namespace

NvidiaSmiResult RunNvidiaSmi(const DynamicLoader& loader,
                             const NvidiaSmiOptions& options) {
  const auto paths = loader.Find(nvml::kFiles, false);
  const auto library = paths.ok() && !paths->empty()
                           ? loader.Open(paths->front())
                           : absl::NotFoundError("");
  if (!library.ok()) {
    return {
        "NVIDIA-SMI couldn't find libnvidia-ml.so library in your system.\n",
        kExitNoLibrary};
  }
  unsigned count = 0;
  int status = Call(**library, nvml::kInit);
  if (status == abi::kSuccess)
    status = Call(**library, nvml::kGetCount, &count);
  if (status != abi::kSuccess)
    return {StartFailure(**library, status), std::min(status, kExitOther)};

  std::vector<Gpu> gpus =
      ListGpus(**library, count, options.query.value_or(""));
  if (options.ids) gpus = Choose(gpus, *options.ids);
  if (gpus.empty()) return {"No devices were found\n", kExitNotFound};
  if (options.query) return AnswerQuery(*options.query, options.format, gpus);
  std::string text;
  for (const Gpu& gpu : gpus) {
    Append(text, "GPU ", ValueOf(gpu, "index"), ": ", ValueOf(gpu, "name"),
           " (UUID: ", ValueOf(gpu, "uuid"), ")\n");
  }
  return {text};
}

bool HasNvidiaSmi(const Snapshot& machine) {
  return std::ranges::any_of(machine.libraries, [](const auto& library) {
    return (library.first == source::kCuda || library.first == source::kNvml) &&
           !library.second.candidates.empty();
  });
}

}  // namespace gputwin
