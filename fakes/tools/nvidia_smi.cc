#include "fakes/tools/nvidia_smi.h"

#include <algorithm>

#include "fakes/tools/smi_csv.h"
#include "fakes/tools/smi_links.h"
#include "fakes/tools/smi_report.h"
#include "fakes/tools/smi_table.h"
#include "src/base/names.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

namespace nvml = abi::nvml;

using View = NvidiaSmiOptions::View;

// The original's exit statuses. Most others are NVML's own numbers.
constexpr int kExitBadArgument = 2;
constexpr int kExitNotFound = 6;
constexpr int kExitNoLibrary = 12;
constexpr int kExitOther = 255;

constexpr char kNoLibrary[] =
    "NVIDIA-SMI couldn't find libnvidia-ml.so library in your system. Please "
    "make sure that the NVIDIA Display Driver is properly installed and "
    "present in your system.\n"
    "Please also try adding directory that contains libnvidia-ml.so to your "
    "system PATH.\n";
constexpr char kNoDriver[] =
    "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA "
    "driver. Make sure that the latest NVIDIA driver is installed and "
    "running.\n\n";

int ExitStatusOf(int status) {
  return status > 0 && status < kExitOther ? status : kExitOther;
}

std::string StartFailure(const SmiDriver& driver, int status) {
  if (status == nvml::kDriverNotLoaded) return kNoDriver;
  const std::string version =
      status == nvml::kVersionMismatch ? driver.LibraryVersion() : "";
  return Cat(
      "Failed to initialize NVML: ", driver.Explain(status), "\n",
      version.empty() ? "" : Cat("NVML library version: ", version, "\n"));
}

std::string Versions(const SmiDriver& driver) {
  const std::string library = driver.LibraryVersion();
  const std::string start =
      Cat("NVIDIA-SMI version  : ", driver.version(),
          "\nNVML version        : ", library.empty() ? "N/A" : library);
  if (driver.branch() < 610) {
    return Cat(start, "\nDRIVER version      : ", driver.version(),
               "\nCUDA Version        : ", driver.cuda_version(), "\n");
  }
  return Cat(
      start, "\nDRIVER version      : Deprecated, see \"KMD version\" instead",
      "\nCUDA version        : Deprecated, see \"CUDA UMD version\" instead",
      "\nKMD version         : ", driver.version(),
      "\nCUDA UMD version    : ", driver.cuda_version(), "\n");
}

// A GPU whose handle NVML may have refused.
struct Slot {
  SmiDevice gpu;
  int status;

  bool IsNamedBy(std::string_view id) const {
    if (id == Cat(gpu.index())) return true;
    if (status != abi::kSuccess) return false;
    if (Contains(id, ":"))
      return gpu.Show("pci.bus_id").text.ends_with(Upper(id));
    return gpu.Text("smi.uuid") == id || gpu.Text("nvml.serial") == id;
  }
};

// Nothing is chosen if one of `ids` names no GPU.
std::vector<Slot> Choose(const SmiDriver& driver,
                         const std::optional<std::string>& ids) {
  std::vector<Slot> slots;
  for (unsigned index = 0; index < driver.count(); ++index) {
    nvml::Device handle = nullptr;
    const int status = driver.Call(nvml::kGetHandle, index, &handle);
    slots.push_back({SmiDevice(driver, handle, index), status});
  }
  if (!ids) return slots;
  std::vector<Slot> chosen;
  for (const std::string_view id : Split(*ids, ",")) {
    const auto found = std::ranges::find_if(
        slots, [id](const Slot& slot) { return slot.IsNamedBy(id); });
    if (found == slots.end()) return {};
    chosen.push_back(*found);
  }
  return chosen;
}

absl::StatusOr<std::string> Show(const SmiDriver& driver,
                                 std::span<const SmiDevice> gpus,
                                 const NvidiaSmiOptions& options) {
  switch (options.view) {
    case View::kList:
      return SmiList(gpus);
    case View::kReport:
      return SmiReport(driver, gpus, options.fields);
    case View::kXml:
      return SmiXmlReport(driver, gpus);
    case View::kGpuCsv:
    case View::kProcessCsv: {
      const absl::StatusOr<SmiCsvStyle> style =
          ParseSmiCsvStyle(options.format);
      if (!style.ok()) return style.status();
      return (options.view == View::kGpuCsv ? SmiGpuCsv : SmiProcessCsv)(
          options.fields, *style, gpus);
    }
    case View::kTopology:
      return SmiTopology(gpus);
    case View::kNvlinks:
      return SmiNvlinks(gpus);
    default:
      return SmiTable(driver, gpus);
  }
}

NvidiaSmiResult ShowGpus(const SmiDriver& driver,
                         const NvidiaSmiOptions& options) {
  NvidiaSmiResult result;
  std::vector<SmiDevice> gpus;
  for (const auto& [gpu, status] : Choose(driver, options.ids)) {
    if (status == abi::kSuccess) {
      gpus.push_back(gpu);
      continue;
    }
    // The original also gives the address, which NVML tells only by a handle.
    Append(result.output, "Unable to determine the device handle for GPU",
           gpu.index(), ": ", driver.Explain(status),
           status == nvml::kGpuIsLost
               ? ".  Reboot the system to recover this GPU\n"
               : "\n");
    result.exit_status = ExitStatusOf(status);
  }
  if (gpus.empty()) {
    return result.output.empty()
               ? NvidiaSmiResult{"No devices were found\n", kExitNotFound}
               : result;
  }
  const absl::StatusOr<std::string> text = Show(driver, gpus, options);
  if (!text.ok()) return {Cat(text.status().message(), "\n"), kExitBadArgument};
  result.output += *text;
  return result;
}

}  // namespace

NvidiaSmiResult RunNvidiaSmi(const DynamicLoader& loader,
                             const NvidiaSmiOptions& options) {
  if (options.view == View::kGpuHelp) return {SmiGpuCsvHelp()};
  if (options.view == View::kProcessHelp) return {SmiProcessCsvHelp()};
  const auto paths = loader.Find(nvml::kFiles, false);
  const auto library = paths.ok() && !paths->empty()
                           ? loader.Open(paths->front())
                           : absl::NotFoundError("");
  if (!library.ok()) return {kNoLibrary, kExitNoLibrary};
  SmiDriver driver(**library, options.now);
  if (const int status = driver.Start(); status != abi::kSuccess)
    return {StartFailure(driver, status), ExitStatusOf(status)};
  if (options.view == View::kVersion) return {Versions(driver)};
  return ShowGpus(driver, options);
}

bool HasNvidiaSmi(const Snapshot& machine) {
  return std::ranges::any_of(machine.libraries, [](const auto& library) {
    return (library.first == source::kCuda || library.first == source::kNvml) &&
           !library.second.candidates.empty();
  });
}

}  // namespace gputwin
