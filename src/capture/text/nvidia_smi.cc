#include <algorithm>
#include <utility>

#include "src/abi/cuda.h"
#include "src/abi/nvml.h"
#include "src/capture/places.h"
#include "src/capture/text/nvidia_gpus.h"
#include "src/capture/text/readers.h"
#include "src/host/text.h"
#include "src/target/nvidia.h"
#include "src/target/scan.h"

namespace gputwin {
namespace {

namespace nvml = abi::nvml;

struct Message {
  std::string_view text;  // As nvmlErrorString gives it.
  int status;
};

constexpr Message kMessages[] = {
    {"Driver/library version mismatch", nvml::kVersionMismatch},
    {"Driver Not Loaded", nvml::kDriverNotLoaded},
    {"Insufficient Permissions", 4},
    {"GPU is lost", 15},
    {"GPU access blocked by the operating system", 17},
    {"Unknown Error", nvml::kUnknown}};

// The trimmed pieces between separators, the empty ones too.
std::vector<std::string_view> Cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  while (!line.empty()) cells.push_back(Trim(TakeField(line, separator)));
  return cells;
}

std::string_view FirstWord(std::string_view text) { return Before(text, " "); }

// Without the "N/A" and "[Not Supported]" that stand for no value.
std::string_view Known(std::string_view value) {
  return value == "N/A" || value.starts_with('[') || value == "ERR!" ? ""
                                                                     : value;
}

std::optional<bool> Enabled(std::string_view value) {
  if (value != "Enabled" && value != "Disabled") return std::nullopt;
  return value == "Enabled";
}

class Reader {
 public:
  void Read(std::string_view line) {
    if (const auto arguments = ArgumentsOf(line, "nvidia-smi")) {
      EndView();
      for (const std::string_view argument : *arguments) {
        if (const auto fields = After(argument, "--query-gpu="))
          columns_ = Cells(*fields, ',');
      }
    } else if (IsBoundary(line) && !line.starts_with('|') && !IsCsvRow(line)) {
      // A fence or a comment may stand between a command and its output.
      if (rows_ > 0 || gpu_) EndView();
    } else if (line.starts_with('|')) {
      ReadTable(line);
    } else if (!ReadMessage(line) && !ReadList(line) && !ReadCsv(line)) {
      ReadQuery(line);
    }
  }

  void Finish(Snapshot& snapshot) {
    EndView();
    if (std::ranges::all_of(gpus_, [](const NvidiaGpu& gpu) {
          return gpu.index.has_value();
        })) {
      std::ranges::sort(gpus_, {}, &NvidiaGpu::index);
    }
    if (gpus_.empty() && failure_ != nullptr) {
      AddLibrary(snapshot, nvml::kLibrary).answers[nvml::kInit.name] =
          Answer::Status(failure_->status);
    } else if (!gpus_.empty() || says_none_) {
      WriteNvml(gpus_, snapshot);
      if (!gpus_.empty()) WriteCuda(gpus_, snapshot);
    } else if (!driver_.empty()) {
      AddLibrary(snapshot, nvml::kLibrary).answers[nvml::kInit.name] =
          Answer::Status(abi::kSuccess);
      snapshot.gaps.emplace_back(
          "nvidia-smi's output ends before its GPUs; `nvidia-smi -L` would "
          "list them");
    } else {
      return;
    }
    WriteSystem(snapshot);
  }

 private:
  void WriteSystem(Snapshot& snapshot) const {
    Answers& answers = AddLibrary(snapshot, nvml::kLibrary).answers;
    if (failure_ != nullptr) {
      answers[Query(nvml::kErrorString.name, failure_->status)] =
          Answer::Text(failure_->text);
    }
    if (is_windows_) snapshot.os = "windows";
    if (!driver_.empty())
      answers[nvml::kGetDriverVersion.name] = Answer::Text(driver_);
    // Linux drivers have three-digit versions with a module of the same
    // number; under WSL, nvidia-smi's own version differs from the driver's.
    if (!is_windows_ && !driver_.empty() && tool_ == driver_) {
      snapshot.files.try_emplace(
          Cat(kNvidiaFolder, "/version"),
          FileRecord{.content = Cat("NVRM version: NVIDIA Kernel Module  ",
                                    driver_, "\n")});
    }
    if (const auto version = ParseCapability(cuda_)) {
      const Answer number =
          Answer::Number(*version / 100 * 1000 + *version % 100 * 10);
      answers[nvml::kGetCudaVersion.name] = number;
      if (!gpus_.empty()) {
        AddLibrary(snapshot, abi::cuda::kLibrary)
            .answers[abi::cuda::kDriverGetVersion.name] = number;
      }
    }
  }

  void EndGpu() {
    if (gpu_) MergeNvidiaGpu(*gpu_, gpus_);
    gpu_.reset();
  }

  void EndView() {
    EndGpu();
    columns_.clear();
    rows_ = 0;
  }

  bool ReadMessage(std::string_view line) {
    const auto* message = std::ranges::find_if(
        kMessages, [line](const Message& m) { return Contains(line, m.text); });
    if (message == std::end(kMessages)) --message;
    if (line == "No devices were found") {
      says_none_ = true;
    } else if (Contains(line, "communicate with the NVIDIA driver")) {
      failure_ = &*std::ranges::find(kMessages, nvml::kDriverNotLoaded,
                                     &Message::status);
    } else if (Contains(line, "Failed to initialize NVML:")) {
      failure_ = message;
    } else if (auto rest = After(line, "determine the device handle for GPU")) {
      failure_ = message;
      NvidiaGpu gpu{.handle_status = message->status};
      for (std::string_view word : Split(*rest, " ")) {
        if (TakeSuffix(word, ":") && !gpu.location)
          gpu.location = PciLocation::Parse(word);
      }
      MergeNvidiaGpu(gpu, gpus_);
    } else {
      return false;
    }
    return true;
  }

  // "GPU 0: NVIDIA H100 80GB HBM3 (UUID: GPU-...)"
  bool ReadList(std::string_view line) {
    if (line.starts_with("MIG ") && Contains(line, "(UUID: MIG-") && gpu_) {
      gpu_->mig = true;
      return true;
    }
    const auto [label, value] = Labelled(line);
    const auto index =
        label.starts_with("GPU ") ? ParseNumber(label.substr(4)) : std::nullopt;
    const auto uuid = After(value, "(UUID:");
    if (!index || !uuid) return false;
    EndGpu();
    gpu_ = {.index = index,
            .name = Before(value, "(UUID:"),
            .uuid = Contains(*uuid, ")") ? Before(*uuid, ")") : ""};
    return true;
  }

  void ReadTable(std::string_view line) {
    if (const auto tool = After(line, "NVIDIA-SMI ")) {
      EndView();
      tool_ = FirstWord(*tool);
      for (const char* label : {"Driver Version:", "KMD Version:"})
        driver_ = FirstWord(After(line, label).value_or(driver_));
      for (const char* label : {"CUDA Version:", "CUDA UMD Version:"})
        cuda_ = FirstWord(After(line, label).value_or(cuda_));
      return;
    }
    if (Contains(line, "Processes:") || Contains(line, "MIG devices:"))
      EndView();
    const std::vector<std::string_view> cells = Cells(line.substr(1), '|');
    if (cells.size() < 2) return;
    if (const auto location = PciLocation::Parse(FirstWord(cells[1]))) {
      // "0  Tesla T4   On"
      EndGpu();
      std::string_view name = cells[0];
      const std::optional<uint64_t> index = ParseNumber(TakeField(name, ' '));
      const size_t last = name.rfind(' ');
      const std::string_view mode = name.substr(last + 1);
      is_windows_ |= mode == "WDDM" || mode == "TCC" || mode == "MCDM";
      gpu_ = {.index = index,
              .name = Known(Trim(name.substr(0, last))),
              .location = location};
    } else if (gpu_ && Contains(cells[1], "MiB")) {
      const std::string_view total = After(cells[1], "/").value_or("");
      if (total.ends_with("MiB")) gpu_->memory_mib = LeadingNumber(total);
    } else if (gpu_ && cells.size() == 3 && cells[0].empty()) {
      gpu_->mig = Enabled(cells[2]);
    }
  }

  void ReadColumn(std::string_view column, std::string_view value,
                  NvidiaGpu& gpu) {
    column = Before(column, " [");
    TakePrefix(column, "gpu_");
    if (value.empty()) return;
    if (column == "index") gpu.index = ParseNumber(value);
    if (column == "name") gpu.name = value;
    if (column == "uuid") gpu.uuid = value;
    if (column == "pci.bus_id" || column == "bus_id")
      gpu.location = PciLocation::Parse(value);
    if (column == "pci.device_id") gpu.pci_ids = ParseNumber(value, 16);
    if (column == "pci.sub_device_id")
      gpu.subsystem_ids = ParseNumber(value, 16);
    if (column == "memory.total") gpu.memory_mib = LeadingNumber(value);
    if (column == "compute_cap") gpu.capability = ParseCapability(value);
    if (column == "mig.mode.current") gpu.mig = Enabled(value);
    if (column == "driver_version") driver_ = value;
    if (column == "driver_model.current") is_windows_ = true;
  }

  bool IsCsvRow(std::string_view line) const {
    return columns_.size() > 1 && Cells(line, ',').size() == columns_.size();
  }

  static bool IsCsvHeader(const std::vector<std::string_view>& cells) {
    const auto has = [&cells](std::string_view name) {
      return std::ranges::count(cells, name) > 0;
    };
    // Many tables have a column called "name".
    return has("compute_cap") || has("pci.bus_id") || has("pci.device_id") ||
           (has("name") && (has("driver_version") || has("uuid") ||
                            has("index") || has("memory.total [MiB]")));
  }

  bool ReadCsv(std::string_view line) {
    if (columns_.empty() && !Contains(line, ",") && line != "compute_cap")
      return false;
    const std::vector<std::string_view> cells = Cells(line, ',');
    if (IsCsvHeader(cells) || (rows_ == 0 && !columns_.empty() &&
                               Before(cells[0], " [") == columns_[0])) {
      EndView();
      columns_ = cells;
      return true;
    }
    // The last row may be cut, and then its last cell cannot be trusted.
    const size_t count = cells.size() - (cells.size() < columns_.size());
    NvidiaGpu gpu{.index = rows_};
    for (size_t i = 0; i < count && cells.size() <= columns_.size(); ++i)
      ReadColumn(columns_[i], Known(cells[i]), gpu);
    const bool tells = gpu.capability || gpu.location ||
                       gpu.uuid.starts_with("GPU-") || gpu.pci_ids ||
                       IsProductName(gpu.name);
    if (!tells) {
      if (rows_ > 0) EndView();
      return false;
    }
    ++rows_;
    MergeNvidiaGpu(gpu, gpus_);
    return true;
  }

  static bool IsProductName(std::string_view name) {
    return name.starts_with("NVIDIA ") || name.starts_with("Tesla ") ||
           name.starts_with("GeForce ") || name.starts_with("Quadro ") ||
           name.starts_with("GRID ") || NvidiaTargetFromProductName(name);
  }

  // `nvidia-smi -q`.
  void ReadQuery(std::string_view line) {
    const auto [label, raw] = Labelled(line);
    const std::string_view value = Known(raw);
    if (Contains(line, "NVSMI LOG")) {
      EndView();
      in_log_ = true;
    } else if (const auto location = line.starts_with("GPU ")
                                         ? PciLocation::Parse(line.substr(4))
                                         : std::nullopt) {
      EndGpu();
      gpu_ = {.index = rows_++, .location = location};
    } else if (label.empty()) {
      section_ = line;
    } else if (in_log_ && !gpu_) {
      if (label == "Driver Version" || label == "KMD Version")
        driver_ = FirstWord(value);
      if (label == "CUDA Version" || label == "CUDA UMD Version")
        cuda_ = FirstWord(value);
    } else if (gpu_) {
      constexpr std::string_view kColumns[][3] = {
          {"", "Product Name", "name"},
          {"", "GPU UUID", "uuid"},
          {"PCI", "Device Id", "pci.device_id"},
          {"PCI", "Sub System Id", "pci.sub_device_id"},
          {"MIG Mode", "Current", "mig.mode.current"},
          {"Driver Model", "Current", "driver_model.current"},
          {"FB Memory Usage", "Total", "memory.total"}};
      for (const auto& [section, wanted, column] : kColumns) {
        if (label == wanted && (section.empty() || section == section_))
          ReadColumn(column, value, *gpu_);
      }
    }
  }

  std::vector<NvidiaGpu> gpus_;
  std::optional<NvidiaGpu> gpu_;  // The one whose lines are being read.
  std::vector<std::string_view> columns_;
  uint64_t rows_ = 0;  // The GPUs so far in this view.
  std::string_view section_;
  std::string_view tool_;
  std::string_view driver_;
  std::string_view cuda_;
  const Message* failure_ = nullptr;
  bool in_log_ = false;
  bool is_windows_ = false;
  bool says_none_ = false;
};

}  // namespace

void ReadNvidiaSmi(Lines lines, Snapshot& snapshot) {
  // A text that ends in a name may have cut it: "A100" is not "A10".
  if (!lines.empty() && Labelled(lines.back()).label == "Product Name")
    lines = lines.first(lines.size() - 1);
  Reader reader;
  for (const std::string_view line : lines) reader.Read(Trim(line));
  reader.Finish(snapshot);
}

}  // namespace gputwin
