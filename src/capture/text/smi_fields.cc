#include "src/capture/text/smi_fields.h"

#include "src/abi/parts.h"
#include "src/base/text.h"
#include "src/capture/libraries/from_facts.h"

namespace gputwin {
namespace {

using enum SmiField::Form;

// clang-format off
constexpr SmiField kFields[] = {
    {"serial|gpu_serial", "Serial Number|serial", "nvml.serial", kText},
    {"", "Product Brand|product_brand", "nvml.brand", kText},
    {"", "Product Architecture|product_architecture", "nvml.architecture", kText},
    {"vbios_version", "VBIOS Version|vbios_version", "nvml.vbios_version", kText},
    {"", "Board Part Number|board_part_number", "nvml.part_number", kText},
    {"inforom.img|inforom.image", "Image Version|img_version", "nvml.inforom_image", kText},
    {"inforom.oem", "OEM Object|oem_object", "nvml.inforom_oem", kText},
    {"inforom.ecc", "ECC Object|ecc_object", "nvml.inforom_ecc", kText},
    {"", "Minor Number|minor_number", "nvml.minor"},
    {"", "MultiGPU Board|multigpu_board", "nvml.multi_gpu_board", kYes},
    {"persistence_mode", "Persistence Mode|persistence_mode", "nvml.persistence", kEnabled},
    {"display_active", "Display Active|display_active", "nvml.display_active", kEnabled},
    {"accounting.mode", "Accounting Mode|accounting_mode", "nvml.accounting", kEnabled},
    {"accounting.buffer_size", "Accounting Mode Buffer Size|accounting_mode_buffer_size", "nvml.accounting_buffer_size"},
    {"compute_mode", "Compute Mode|compute_mode", "nvml.compute_mode", kText},
    {"", "Virtualization Mode|Virtualization mode|virtualization_mode", "nvml.virtualization", kText},
    {"ecc.mode.current", "ECC Mode/Current|Ecc Mode/Current|current_ecc", "nvml.ecc", kEnabled},
    {"ecc.errors.corrected.volatile.total", "", "nvml.corrected_errors"},
    {"ecc.errors.uncorrected.volatile.total", "", "nvml.uncorrected_errors"},
    {"memory.reserved", "FB Memory Usage/Reserved|fb_memory_usage/reserved", fact::kReservedBytes, kMib, "MiB"},
    {"memory.used", "FB Memory Usage/Used|fb_memory_usage/used", fact::kUsedMemoryBytes, kMib, "MiB"},
    {"", "BAR1 Memory Usage/Total|bar1_memory_usage/total", "nvml.bar1_bytes", kMib, "MiB"},
    {"pcie.link.gen.max", "PCIe Generation/Max|max_link_gen", "nvml.max_pcie_generation"},
    {"pcie.link.gen.gpumax", "PCIe Generation/Device Max|max_device_link_gen", "nvml.gpu_max_pcie_generation"},
    {"pcie.link.gen.current|pcie.link.gen.gpucurrent", "PCIe Generation/Current|current_link_gen", "nvml.pcie_generation"},
    {"pcie.link.width.max", "Link Width/Max|max_link_width", "nvml.max_pcie_width"},
    {"pcie.link.width.current", "Link Width/Current|current_link_width", "nvml.pcie_width"},
    {"", "Replays Since Reset|replay_counter", "nvml.pcie_replays"},
    {"fan.speed", "Fan Speed|fan_speed", "nvml.fan_percent", kNumber, "%"},
    {"pstate", "Performance State|performance_state", "nvml.performance_state", kText},
    {"utilization.gpu", "Utilization/GPU|Utilization/Gpu|gpu_util", "nvml.gpu_use_percent", kNumber, "%"},
    {"utilization.memory", "Utilization/Memory|memory_util", "nvml.memory_use_percent", kNumber, "%"},
    {"temperature.gpu", "GPU Current Temp|gpu_temp", fact::kTemperature},
    {"temperature.memory", "Memory Current Temp|memory_temp", "nvml.memory_temperature_c"},
    {"", "GPU Shutdown Temp|gpu_temp_max_threshold", "nvml.shutdown_temperature_c"},
    {"", "GPU Slowdown Temp|gpu_temp_slow_threshold", "nvml.slowdown_temperature_c"},
    {"", "GPU Max Operating Temp|gpu_temp_max_gpu_threshold", "nvml.max_temperature_c"},
    {"", "Memory Max Operating Temp|gpu_temp_max_mem_threshold", "nvml.max_memory_temperature_c"},
    {"power.draw", "Power Draw|Instantaneous Power Draw|power_draw|instant_power_draw", "nvml.power_mw", kWatts, "W"},
    {"power.limit", "Power Limit|Requested Power Limit|power_limit|requested_power_limit", "nvml.power_limit_mw", kWatts, "W"},
    {"enforced.power.limit", "Enforced Power Limit|Current Power Limit|enforced_power_limit|current_power_limit", "nvml.enforced_power_limit_mw", kWatts, "W"},
    {"power.default_limit", "Default Power Limit|default_power_limit", "nvml.default_power_limit_mw", kWatts, "W"},
    {"power.min_limit", "Min Power Limit|min_power_limit", "nvml.min_power_limit_mw", kWatts, "W"},
    {"power.max_limit", "Max Power Limit|max_power_limit", "nvml.max_power_limit_mw", kWatts, "W"},
    {"clocks.current.graphics|clocks.gr", "Clocks/Graphics|clocks/graphics_clock", "nvml.graphics_clock_mhz", kNumber, "MHz"},
    {"clocks.current.sm|clocks.sm", "Clocks/SM|clocks/sm_clock", "nvml.sm_clock_mhz", kNumber, "MHz"},
    {"clocks.current.memory|clocks.mem", "Clocks/Memory|clocks/mem_clock", "nvml.memory_clock_mhz", kNumber, "MHz"},
    {"clocks.current.video|clocks.video", "Clocks/Video|clocks/video_clock", "nvml.video_clock_mhz", kNumber, "MHz"},
    {"clocks.max.graphics|clocks.max.gr", "Max Clocks/Graphics|max_clocks/graphics_clock", "nvml.max_graphics_clock_mhz", kNumber, "MHz"},
    {"clocks.max.sm", "Max Clocks/SM|max_clocks/sm_clock", "nvml.max_sm_clock_mhz", kNumber, "MHz"},
    {"clocks.max.memory|clocks.max.mem", "Max Clocks/Memory|max_clocks/mem_clock", "nvml.max_memory_clock_mhz", kNumber, "MHz"},
    {"", "Max Clocks/Video|max_clocks/video_clock", "nvml.max_video_clock_mhz", kNumber, "MHz"},
    {"clocks.applications.graphics|clocks.applications.gr", "Applications Clocks/Graphics|applications_clocks/graphics_clock", "nvml.application_graphics_clock_mhz", kNumber, "MHz"},
    {"clocks.default_applications.graphics|clocks.default_applications.gr", "Default Applications Clocks/Graphics|default_applications_clocks/graphics_clock", "nvml.default_graphics_clock_mhz", kNumber, "MHz"},
    {"clocks.applications.memory|clocks.applications.mem", "Applications Clocks/Memory|applications_clocks/mem_clock", "nvml.application_memory_clock_mhz", kNumber, "MHz"},
    {"clocks.default_applications.memory|clocks.default_applications.mem", "Default Applications Clocks/Memory|default_applications_clocks/mem_clock", "nvml.default_memory_clock_mhz", kNumber, "MHz"},
    {"ecc.mode.pending", "ECC Mode/Pending|Ecc Mode/Pending|pending_ecc", "nvml.ecc_pending", kEnabled},
    {"ecc.errors.corrected.aggregate.total", "", "nvml.lifetime_corrected_errors"},
    {"ecc.errors.uncorrected.aggregate.total", "", "nvml.lifetime_uncorrected_errors"},
    {"ecc.errors.corrected.volatile.dram", "Volatile/DRAM Correctable|volatile/dram_correctable", "nvml.corrected_dram_errors"},
    {"ecc.errors.uncorrected.volatile.dram", "Volatile/DRAM Uncorrectable|volatile/dram_uncorrectable", "nvml.uncorrected_dram_errors"},
    {"ecc.errors.corrected.aggregate.dram", "Aggregate/DRAM Correctable|aggregate/dram_correctable", "nvml.lifetime_corrected_dram_errors"},
    {"ecc.errors.uncorrected.aggregate.dram", "Aggregate/DRAM Uncorrectable|aggregate/dram_uncorrectable", "nvml.lifetime_uncorrected_dram_errors"},
    {"retired_pages.single_bit_ecc.count|retired_pages.sbe", "Single Bit ECC|multiple_single_bit_retirement/retired_count", "nvml.pages_retired_for_corrected"},
    {"retired_pages.double_bit.count|retired_pages.dbe", "Double Bit ECC|double_bit_retirement/retired_count", "nvml.pages_retired_for_uncorrected"},
    {"retired_pages.pending", "Pending Page Blacklist|pending_retirement", "nvml.retirement_pending", kYes},
    {"remapped_rows.correctable", "Remapped Rows/Correctable Error|remapped_row_corr", "nvml.rows_remapped_for_corrected"},
    {"remapped_rows.uncorrectable", "Remapped Rows/Uncorrectable Error|remapped_row_unc", "nvml.rows_remapped_for_uncorrected"},
    {"remapped_rows.pending", "Remapped Rows/Pending|remapped_row_pending", "nvml.remapping_pending", kYes},
    {"remapped_rows.failure", "Remapping Failure Occurred|remapped_row_failure", "nvml.remapping_failed", kYes},
    {"", "Replay Number Rollovers|replay_rollover_counter", "nvml.pcie_replay_rollovers"},
    {"power.draw.average", "Average Power Draw|average_power_draw", "nvml.average_power_mw", kWatts, "W"},
    {"power.draw.instant", "", "nvml.instant_power_mw", kWatts, "W"},
    {"", "GPU Target Temperature|GPU Target Temperature Specification|gpu_target_temperature", "nvml.target_temperature_c"},
    {"", "Max Customer Boost Clocks/Graphics|max_customer_boost_clocks/graphics_clock", "nvml.max_boost_clock_mhz", kNumber, "MHz"},
    {"", "Module Id|Module ID|module_id|gpu_module_id", "nvml.module"},
    {"driver_model.current", "Driver Model/Current|current_dm", "nvml.driver_model", kText},
};
// clang-format on

const SmiField* Find(std::string_view SmiField::* member,
                     std::string_view name) {
  using Index = std::map<std::string_view, const SmiField*>;
  const auto index_of = [](std::string_view SmiField::* names) {
    Index index;
    for (const SmiField& field : kFields) {
      for (const std::string_view one : Split(field.*names, "|"))
        index[one] = &field;
    }
    return index;
  };
  static const Index kByName = index_of(&SmiField::names);
  static const Index kByLabel = index_of(&SmiField::labels);
  const Index& index = member == &SmiField::names ? kByName : kByLabel;
  const auto found = index.find(name);
  return found == index.end() ? nullptr : found->second;
}

}  // namespace

std::optional<Fact::Value> SmiField::Read(std::string_view cell) const {
  if (cell == "N/A" || cell == "[N/A]" || cell == "[Not Supported]")
    return std::string(kNotSupportedValue);
  if (form == kText) {
    const bool is_error =
        cell.empty() || cell.starts_with('[') || cell == "Unknown Error" ||
        cell == "Insufficient Permissions" || cell == "GPU is lost";
    return is_error ? std::nullopt
                    : std::optional<Fact::Value>(std::string(cell));
  }
  if (form == kEnabled || form == kYes) {
    if (cell != Write(true) && cell != Write(false)) return std::nullopt;
    return cell == Write(true);
  }
  const std::optional<uint64_t> number = TakeNumber(cell);
  if (!number || *number > UINT32_MAX) return std::nullopt;
  if (form != kWatts) return form == kMib ? *number << 20 : *number;
  const std::string_view hundredths =
      TakePrefix(cell, ".") ? cell.substr(0, 2) : "";
  return *number * 1000 + ParseNumber(hundredths).value_or(0) * 10;
}

std::string SmiField::Write(const Fact::Value& value) const {
  if (const bool* flag = std::get_if<bool>(&value)) {
    if (form == kYes) return *flag ? "Yes" : "No";
    return *flag ? "Enabled" : "Disabled";
  }
  const uint64_t* number = std::get_if<uint64_t>(&value);
  if (number == nullptr) return std::get<std::string>(value);
  if (form != kWatts) return Cat(form == kMib ? *number >> 20 : *number);
  return Cat(*number / 1000, ".", *number / 100 % 10, *number / 10 % 10);
}

const SmiField* FindSmiField(std::string_view name) {
  return Find(&SmiField::names, name);
}

const SmiField* FindSmiLabel(std::string_view section, std::string_view label) {
  const SmiField* field = Find(&SmiField::labels, Cat(section, "/", label));
  return field != nullptr ? field : Find(&SmiField::labels, label);
}

}  // namespace gputwin
