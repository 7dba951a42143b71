#include "src/capture/redaction/settings.h"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "src/base/text.h"
#include "src/capture/redaction/free_text.h"
#include "src/host/gpu_words.h"

namespace gputwin {
namespace {

// clang-format off
// Those that choose or tune GPUs, and the signs of a container or a job.
constexpr std::string_view kPlainVariables[] = {
    "CUDA_CACHE_DISABLE", "CUDA_DEVICE_MAX_CONNECTIONS", "CUDA_DEVICE_ORDER",
    "CUDA_DISABLE_PTX_JIT", "CUDA_FORCE_PTX_JIT", "CUDA_LAUNCH_BLOCKING",
    "CUDA_MANAGED_FORCE_DEVICE_ALLOC", "CUDA_MODULE_LOADING",
    "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "CUDA_VERSION", "CUDA_VISIBLE_DEVICES",
    "GPU_DEVICE_ORDINAL", "HIP_FORCE_DEV_KERNARG", "HIP_LAUNCH_BLOCKING", "HIP_PLATFORM",
    "HIP_VISIBLE_DEVICES", "HSA_CU_MASK", "HSA_ENABLE_DXG_DETECTION", "HSA_ENABLE_INTERRUPT",
    "HSA_ENABLE_IPC_MODE_LEGACY", "HSA_ENABLE_PEER_SDMA", "HSA_ENABLE_SDMA",
    "HSA_FORCE_FINE_GRAIN_PCIE", "HSA_NO_SCRATCH_RECLAIM", "HSA_OVERRIDE_GFX_VERSION",
    "HSA_USE_SVM", "HSA_XNACK", "LSB_JOBID", "NVIDIA_DRIVER_CAPABILITIES",
    "NVIDIA_VISIBLE_DEVICES", "ROCM_VERSION", "ROCR_VISIBLE_DEVICES", "SLURM_JOB_ID",
    "ZE_AFFINITY_MASK", "ZE_ENABLE_PCI_ID_DEVICE_ORDER", "ZE_FLAT_DEVICE_HIERARCHY",
    "container"};

constexpr std::string_view kPathVariables[] = {
    "APPTAINER_CONTAINER", "CONDA_PREFIX", "CUDA_HOME", "CUDA_MPS_PIPE_DIRECTORY",
    "CUDA_PATH", "HIP_PATH", "HSA_PATH", "HSA_TOOLS_LIB", "LD_LIBRARY_PATH", "ROCM_HOME",
    "ROCM_PATH", "ROCM_TARGET_LST", "ZE_ENABLE_ALT_DRIVERS"};

// Every option of these modules is kept, as is that of a GPU's own driver.
constexpr std::string_view kHelperModules[] = {
    "amdkfd", "amdttm", "iommu", "nvidia_drm", "nvidia_modeset", "nvidia_uvm", "pci_stub",
    "ttm", "vfio", "vfio_iommu_type1"};

constexpr std::string_view kKernelOptions[] = {
    "amd_iommu", "intel_iommu", "iommu", "lockdown", "modprobe.blacklist",
    "module.sig_enforce", "module_blacklist", "nomodeset", "pci", "rd.blacklist",
    "rd.driver.blacklist", "rd.driver.pre"};
// clang-format on

bool IsGpuModule(std::string_view spelled) {
  const std::string name = ModuleName(spelled);
  return std::ranges::count(kGpuDrivers, name, ModuleName) > 0 ||
         std::ranges::count(kHelperModules, name) > 0;
}

bool IsOverrideOfNode(std::string_view name) {
  constexpr std::string_view kStart = "HSA_OVERRIDE_GFX_VERSION_";
  return name.starts_with(kStart) && IsDigits(name.substr(kStart.size()));
}

// Nothing for a variable that is not known.
std::optional<std::string> RedactValue(std::string_view name,
                                       std::string_view value, Names& names) {
  if (std::ranges::count(kPlainVariables, name) > 0 || IsOverrideOfNode(name))
    return KeepKnownWords(value, names);
  if (std::ranges::count(kPathVariables, name) > 0)
    return RedactPathList(value, names);
  if (name == "KUBERNETES_SERVICE_HOST") return names.Host(value);
  if (name != "PBS_JOBID") return std::nullopt;
  const size_t dot = value.find('.');  // NUMBER.SERVER
  return Cat(KeepKnownWords(value.substr(0, dot), names),
             dot == value.npos ? "" : "." + names.Host(value.substr(dot + 1)));
}

// "NAME=VALUE" or "NAME", of which the name is a GPU driver's or the kernel's.
std::string RedactOption(std::string_view option, Names& names) {
  const size_t equals = std::min(option.find('='), option.size());
  return Cat(option.substr(0, equals),
             KeepKnownWords(option.substr(equals), names));
}

}  // namespace

void RedactVariables(StringMap<std::string>& variables, Names& names) {
  StringMap<std::string> kept;
  for (const auto& [name, value] : variables) {
    if (std::optional<std::string> redacted = RedactValue(name, value, names))
      kept.emplace(name, *std::move(redacted));
  }
  variables = std::move(kept);
}

std::string RedactKernelOptions(std::string_view options, Names& names) {
  std::vector<std::string> kept;
  for (const std::string_view option : Split(options, " \t\r\n")) {
    const std::string_view name = option.substr(0, option.find('='));
    const size_t dot = name.find('.');
    if (std::ranges::count(kKernelOptions, name) > 0 ||
        (dot != name.npos && IsGpuModule(name.substr(0, dot)))) {
      kept.push_back(RedactOption(option, names));
    }
  }
  return options.empty() ? "" : Join(kept, " ") + "\n";
}

std::string RedactModuleOptions(std::string_view options, Names& names) {
  std::string kept;
  for (const std::string_view line : Split(options, "\r\n")) {
    const std::vector<std::string_view> words =
        Split(line.substr(0, line.find('#')), " \t");
    if (words.size() < 2 || !IsGpuModule(words[1])) continue;
    Append(kept, KeepKnownWords(words[0], names), " ", words[1]);
    for (const std::string_view word : std::span(words).subspan(2)) {
      Append(kept, " ",
             words[0] == "options" && Contains(word, "=")
                 ? RedactOption(word, names)
                 : KeepKnownWords(word, names));
    }
    kept += '\n';
  }
  return kept;
}

}  // namespace gputwin
