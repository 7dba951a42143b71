#include "fakes/tools/smi_report.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

namespace nvml = abi::nvml;

using When = SmiField::When;

// The words of -d, and the newest elements of the parts that each chooses.
constexpr std::pair<std::string_view, std::string_view> kSections[] = {
    {"ACCOUNTING",
     "accounting_mode accounting_mode_buffer_size accounted_processes"},
    {"CLOCK",
     "clocks applications_clocks default_applications_clocks deferred_clocks "
     "max_clocks max_customer_boost_clocks clock_policy"},
    {"COMPUTE", "compute_mode"},
    {"ECC", "ecc_mode ecc_errors"},
    {"ENCODER_STATS", "encoder_stats"},
    {"FBC_STATS", "fbc_stats"},
    {"GSP_FIRMWARE_VERSION", "gsp_firmware_version"},
    {"MEMORY", "fb_memory_usage bar1_memory_usage cc_protected_memory_usage"},
    {"PAGE_RETIREMENT", "retired_pages"},
    {"PERFORMANCE",
     "performance_state clocks_event_reasons clocks_event_reasons_counters "
     "sparse_operation_mode"},
    {"PIDS", "processes"},
    {"POWER",
     "gpu_power_readings gpu_memory_power_readings module_power_readings "
     "edpp_multiplier"},
    {"POWER_PROFILES", "power_profiles"},
    {"POWER_SMOOTHING", "power_smoothing"},
    {"RESET_STATUS", "gpu_reset_status gpu_recovery_action"},
    {"ROW_REMAPPER", "remapped_rows"},
    {"SUPPORTED_CLOCKS", "supported_clocks"},
    {"SUPPORTED_GPU_TARGET_TEMP", "supported_gpu_target_temp"},
    {"TEMPERATURE", "temperature"},
    {"UTILIZATION", "utilization"},
    {"VOLTAGE", "voltage"}};

// The text has these only if -d asks for them.
constexpr std::string_view kOnRequest[] = {
    "accounted_processes", "supported_clocks", "supported_gpu_target_temp"};

// The columns of the colon.
constexpr size_t kNarrow = 42;
constexpr size_t kWide = 55;

std::string Escaped(const std::string& text) {
  return absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

bool Applies(When when, const SmiDevice& gpu) {
  if (when == When::kAlways || when == When::kKnown || when == When::kInRack ||
      when == When::kOnSwitch)
    return true;
  if (when == When::kOnLinux) return !gpu.Text("nvml.driver_model");
  if (when == When::kMargins || when == When::kThresholds) {
    return gpu.Text("nvml.shutdown_margin_c").has_value() ==
           (when == When::kMargins);
  }
  // Turing is 7.5, and Ampere 8.0.
  const std::string capability = gpu.Text("smi.capability").value_or("8.0");
  const auto is_before = [&capability](std::string_view other) {
    return capability.size() == other.size() && capability < other;
  };
  if (is_before("7.5")) return when == When::kBitErrors;
  const bool is_split = !is_before("8.0") && gpu.driver().branch() >= 550;
  return when == When::kRamErrors ||
         when == (is_split ? When::kSplitSram : When::kWholeSram);
}

bool IsHidden(When when, const SmiDevice& gpu) {
  if (gpu.driver().branch() < 580) return false;
  if (when == When::kInRack)
    return gpu.Text("nvml.chassis_serial").value_or("").empty();
  return when == When::kOnSwitch && gpu.Number("nvml.chassis_peer_type") != 1;
}

// Asks for one of NVML's lists of clocks.
template <typename... Arguments>
std::vector<unsigned> Clocks(const SmiDevice& gpu, auto entry,
                             Arguments... arguments) {
  std::vector<unsigned> clocks(abi::kMaxCount);
  auto count = static_cast<unsigned>(clocks.size());
  const int status = gpu.driver().Call(entry, gpu.handle(), arguments...,
                                       &count, clocks.data());
  clocks.resize(status == abi::kSuccess ? std::min<size_t>(count, clocks.size())
                                        : 0);
  return clocks;
}

class Writer {
 public:
  Writer(const SmiDriver& driver, bool is_xml,
         std::set<std::string_view> chosen)
      : driver_(driver),
        is_xml_(is_xml),
        chosen_(std::move(chosen)),
        column_(driver.branch() < 590 ? kNarrow : kWide) {}

  std::string Write(std::span<const SmiDevice> gpus) {
    const uint64_t branch = driver_.branch();
    if (is_xml_) {
      const int schema =
          10 + (branch >= 450) + (branch >= 525) + (branch >= 580);
      text_ =
          Cat("<?xml version=\"1.0\" ?>\n<!DOCTYPE nvidia_smi_log SYSTEM "
              "\"nvsmi_device_v",
              schema, ".dtd\">\n");
      Open("nvidia_smi_log");
    } else {
      text_ = "\n==============NVSMI LOG==============\n\n";
    }
    WriteVersions();
    if (!is_xml_) text_ += "\n";
    Line(Name("Attached GPUs", "attached_gpus"), Cat(driver_.count()));
    for (const SmiDevice& gpu : gpus) {
      const std::string address = gpu.Show("pci.bus_id").text;
      Open(is_xml_ ? Cat("gpu id=\"", Escaped(address), "\"")
                   : Cat("GPU ", address));
      WriteRows(gpu, SmiGpuFields(), /*is_top=*/true);
      Close("gpu");
      text_ += "\n";
    }
    if (is_xml_) Close("nvidia_smi_log");
    return std::move(text_);
  }

 private:
  std::string_view Name(std::string_view label,
                        std::string_view element) const {
    return SpellingFor(is_xml_ ? element : label, driver_.branch(),
                       driver_.release());
  }
  std::string Indent() const {
    return is_xml_ ? std::string(depth_, '\t') : std::string(4 * depth_, ' ');
  }

  void Open(std::string_view name) {
    Append(text_, Indent(), is_xml_ ? Cat("<", name, ">") : name, "\n");
    ++depth_;
  }
  void Close(std::string_view name) {
    --depth_;
    if (is_xml_) Append(text_, Indent(), "</", name, ">\n");
  }
  void Line(std::string_view name, const std::string& value) {
    if (name.empty()) return;
    std::string start = Cat(Indent(), is_xml_ ? "<" : "", name);
    if (is_xml_)
      return Append(text_, start, ">", Escaped(value), "</", name, ">\n");
    start.resize(std::max(column_, start.size() + 1), ' ');
    Append(text_, start, ": ", value, "\n");
  }

  void WriteVersions() {
    const auto note = [this](std::string_view successor) {
      return is_xml_ || driver_.branch() < 610
                 ? ""
                 : Cat(" [Deprecated; will be removed in CUDA 14.0. Use ",
                       successor, " Version instead]");
    };
    Line(Name("Timestamp", "timestamp"), driver_.Time("%a %b %e %H:%M:%S %Y"));
    Line(Name("Driver Version", "driver_version"),
         driver_.version() + note("KMD"));
    Line(Name("CUDA Version", "cuda_version"),
         driver_.cuda_version() + note("CUDA UMD"));
    Line(Name("610:KMD Version", "610:kmd_version"), driver_.version());
    Line(Name("610:CUDA UMD Version", "610:cuda_umd_version"),
         driver_.cuda_version());
  }

  bool IsChosen(const SmiField& part) const {
    std::string_view element;
    for (const std::string_view piece : Split(part.element, "|:")) {
      if (!IsDigits(piece)) element = piece;
    }
    if (!chosen_.empty()) return chosen_.contains(element);
    return is_xml_ || std::ranges::count(kOnRequest, element) == 0;
  }

  std::string ValueOf(const SmiDevice& device, const SmiField& field) const {
    if (IsHidden(field.when, device)) return "N/A";
    const SmiCell cell = device.Show(field);
    if (!cell.is_value) return cell.text;
    const bool is_bare =
        is_xml_ && field.format.kind == SmiFormat::Kind::kUpperHex;
    return Cat(cell.text.substr(is_bare ? 2 : 0), field.format.suffix);
  }

  void WriteRows(const SmiDevice& device, std::span<const SmiField> rows,
                 bool is_top = false) {
    while (!rows.empty()) {
      const SmiField& row = rows.front();
      const std::span<const SmiField> inner = RowsInFirst(rows);
      rows = rows.subspan(1 + inner.size());
      const std::string_view name = Name(row.label, row.element);
      if (name.empty() || (is_top && !IsChosen(row)) ||
          !Applies(row.when, device) || WriteList(device, row.fact.name, name))
        continue;
      if (inner.empty()) {
        Line(name, ValueOf(device, row));
      } else if (row.when == When::kKnown && !device.Show(inner[0]).is_value) {
        Line(name, device.Show(inner[0]).text);
      } else if (name == "-") {
        WriteRows(device, inner);
      } else {
        Open(name);
        WriteRows(device, inner);
        Close(name);
      }
    }
  }

  // Returns false if the fact is no list.
  bool WriteList(const SmiDevice& gpu, std::string_view fact,
                 std::string_view name) {
    if (fact == "smi.instances") {
      WriteInstances(gpu, name);
    } else if (fact == "smi.processes") {
      WriteProcesses(gpu.Processes(), name);
    } else if (fact == "smi.supported_clocks") {
      WriteClocks(gpu, name);
    } else if (fact == "smi.accounted_processes" ||
               (fact == "smi.page_list" &&
                gpu.Number("nvml.pages_retired_for_corrected"))) {
      WriteProcesses({}, name);  // An empty list.
    } else {
      return false;
    }
    return true;
  }

  void WriteInstances(const SmiDevice& gpu, std::string_view name) {
    const std::vector<SmiDevice> instances = gpu.Instances();
    if (is_xml_) Open(name);
    if (is_xml_ && instances.empty()) Append(text_, Indent(), "None\n");
    for (const SmiDevice& instance : instances) {
      Open(Name("MIG Device", "mig_device"));
      WriteRows(instance, SmiInstanceFields());
      Close("mig_device");
    }
    if (is_xml_) Close(name);
  }

  void WriteProcesses(std::span<const SmiProcess> processes,
                      std::string_view name) {
    if (!is_xml_ && processes.empty()) return Line(name, "None");
    Open(name);
    const size_t column = std::exchange(column_, kNarrow);
    for (const SmiProcess& process : processes) {
      if (is_xml_) Open("process_info");
      Line(Name("450:GPU instance ID", "450:gpu_instance_id"),
           process.gpu_instance);
      Line(Name("450:Compute instance ID", "450:compute_instance_id"),
           process.compute_instance);
      Line(Name("Process ID", "pid"), Cat(process.pid));
      if (!is_xml_) ++depth_;
      Line(Name("Type", "type"), "C");
      Line(Name("Name", "process_name"), process.name);
      Line(Name("Used GPU Memory", "used_memory"),
           process.used_mib ? Cat(*process.used_mib, " MiB") : "N/A");
      Close("process_info");
    }
    column_ = column;
    Close(name);
  }

  void WriteClocks(const SmiDevice& gpu, std::string_view name) {
    const std::vector<unsigned> clocks = Clocks(gpu, nvml::kListMemoryClocks);
    if (clocks.empty()) return Line(name, "N/A");
    Open(name);
    for (const unsigned memory : clocks) {
      if (is_xml_) Open("supported_mem_clock");
      Line(Name("Memory", "value"), Cat(memory, " MHz"));
      if (!is_xml_) ++depth_;
      for (const unsigned graphics :
           Clocks(gpu, nvml::kListGraphicsClocks, memory)) {
        Line(Name("Graphics", "supported_graphics_clock"),
             Cat(graphics, " MHz"));
      }
      Close("supported_mem_clock");
    }
    Close(name);
  }

  const SmiDriver& driver_;
  bool is_xml_;
  std::set<std::string_view> chosen_;  // Empty for the whole report.
  size_t column_;
  size_t depth_ = 0;
  std::string text_;
};

}  // namespace

absl::StatusOr<std::string> SmiReport(const SmiDriver& driver,
                                      std::span<const SmiDevice> gpus,
                                      std::string_view sections) {
  std::set<std::string_view> chosen;
  for (const std::string_view word : Split(sections, ",")) {
    const auto* section = std::ranges::find(
        kSections, Upper(word), [](const auto& known) { return known.first; });
    if (section == std::end(kSections))
      return absl::InvalidArgumentError("Failed to parse --display/-d flags");
    for (const std::string_view element : Split(section->second, " "))
      chosen.insert(element);
  }
  return Writer(driver, /*is_xml=*/false, std::move(chosen)).Write(gpus);
}

std::string SmiXmlReport(const SmiDriver& driver,
                         std::span<const SmiDevice> gpus) {
  return Writer(driver, /*is_xml=*/true, {}).Write(gpus);
}

}  // namespace gputwin
