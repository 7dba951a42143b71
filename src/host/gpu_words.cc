#include "src/host/gpu_words.h"

#include <algorithm>

#include "src/host/text.h"

namespace gputwin {
namespace {

constexpr size_t kMaxLines = 2000;

// "<6>[  1.5] text" and "[Mon Jan  5 10:00:00 2026] text" give "text".
std::string_view WithoutStamp(std::string_view line) {
  line = Trim(line);
  if (line.starts_with('<')) line.remove_prefix(line.find('>') + 1);
  const size_t close = line.find(']');
  if (line.starts_with('[') && close != std::string_view::npos && close > 1 &&
      line[close - 1] >= '0' && line[close - 1] <= '9') {
    line.remove_prefix(close + 1);
  }
  return Trim(line);
}

}  // namespace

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
  constexpr std::string_view kWords[] = {"amdgpu",
                                         "kfd",
                                         "radeon",
                                         "NVRM",
                                         "nvidia",
                                         "nouveau",
                                         "i915",
                                         "xe 0000:",
                                         "vfio-pci",
                                         "unsigned module",
                                         "module verification failed"};
  std::string kept;
  size_t count = 0;
  for (const std::string_view whole : Split(log, "\n")) {
    const std::string_view line = WithoutStamp(whole);
    if (std::ranges::none_of(
            kWords, [line](auto word) { return Contains(line, word); })) {
      continue;
    }
    Append(kept, line, "\n");
    if (++count == kMaxLines) break;
  }
  return kept;
}

}  // namespace gputwin
