#include "src/host/gpu_words.h"

#include <algorithm>

#include "src/base/text.h"

namespace gputwin {
namespace {

// The names with which GPU drivers and their helpers sign the kernel log.
bool IsDriverSignature(std::string_view name) {
  constexpr std::string_view kOthers[] = {
      "NVRM",           "amdkcl",        "amdkfd",          "kfd",
      "nova-core",      "NovaCore",      "nvidia-drm",      "nvidia-gpu",
      "nvidia-modeset", "nvidia-nvlink", "nvidia-nvswitch", "nvidia-peermem",
      "nvidia-uvm",     "nvidia_drm",    "nvidia_modeset",  "nvidia_peermem",
      "nvidia_uvm"};
  return std::ranges::count(kGpuDrivers, name) > 0 ||
         std::ranges::count(kOthers, name) > 0;
}

// "<6>[  1.5][  T7] text" and "[Mon Jan  5 10:00:00 2026] text" give "text". A
// line that a program wrote into the log, with a priority above 7, gives "".
std::string_view KernelMessage(std::string_view line) {
  line = Trim(line);
  if (line.starts_with('<')) {
    const size_t end = line.find('>');
    if (ParseNumber(line.substr(1, end - 1)) > 7) return "";
    line = Trim(line.substr(end + 1));
  }
  while (line.starts_with('[') && !line.starts_with("[drm")) {
    const size_t close = line.find(']');
    if (close == line.npos || !IsDigits(line.substr(close - 1, 1))) break;
    line = Trim(line.substr(close + 1));
  }
  return line;
}

// A driver signs a line "NAME: ", "NAME ADDRESS: ", "kfd kfd: " or
// "NVRM FUNCTION: ".
bool IsSignedByDriver(std::string_view message) {
  const size_t end = message.find(": ");
  if (end == message.npos) return false;
  const std::vector<std::string_view> words =
      Split(message.substr(0, end), " ");
  if (words.empty() || words.size() > 2) return false;
  std::string_view name = words[0];
  if (name.starts_with("nvidia-nvswitch"))
    name = "nvidia-nvswitch";  // Numbered.
  return IsDriverSignature(name) &&
         (words.size() == 1 || words[1] == name || name == "NVRM" ||
          std::ranges::count(words[1], ':') == 2);
}

bool IsGpuMessage(std::string_view message) {
  if (message.starts_with("[drm")) {
    return std::ranges::any_of(Split(message, " :[]_"), IsDriverSignature);
  }
  return IsSignedByDriver(message) ||
         message.starts_with("Loading of unsigned module") ||
         (message.starts_with("Lockdown: ") &&
          Contains(message, ": unsigned module loading"));
}

}  // namespace

std::string ModuleName(std::string_view name) {
  std::string module(name);
  std::ranges::replace(module, '-', '_');
  return module;
}

bool IsGpuLibrary(std::string_view path) {
  constexpr std::string_view kParts[] = {
      "amdhip",    "hsa-runtime", "hsakmt",    "amd_comgr", "rocdxg",
      "libcuda",   "nvcuda",      "nvidia-ml", "nvml",      "libze_",
      "ze_loader", "ze_intel",    "dxcore"};
  return std::ranges::any_of(kParts, [name = BaseName(path)](auto part) {
    return Contains(name, part);
  });
}

std::string GpuLinesOfKernelLog(std::string_view log) {
  std::string kept;
  for (const std::string_view line : Split(log, "\n")) {
    if (const std::string_view message = KernelMessage(line);
        IsGpuMessage(message))
      Append(kept, message, "\n");
  }
  return kept;
}

}  // namespace gputwin
