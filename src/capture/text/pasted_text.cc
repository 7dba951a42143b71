#include "src/capture/text/pasted_text.h"

#include <algorithm>
#include <string>
#include <vector>

#include "src/capture/limits.h"
#include "src/capture/text/lines.h"
#include "src/capture/text/readers.h"
#include "src/host/gpu_words.h"
#include "src/host/text.h"
#include "src/target/scan.h"

namespace gputwin {

void ReadKernelLog(Lines lines, Snapshot& snapshot) {
  // How the drivers' lines start where the time stamps are left out.
  constexpr std::string_view kStarts[] = {
      "amdgpu 0000:", "amdgpu: ",     "kfd kfd: ",    "NVRM: ",
      "[drm",         "nvidia 0000:", "nvidia: ",     "nouveau 0000:",
      "i915 0000:",   "xe 0000:",     "radeon 0000:", "vfio-pci 0000:"};
  std::string log;
  for (std::string_view line : lines) {
    line = Trim(line);
    const std::string_view stamp = Before(line, "]");
    const bool has_stamp = (line.starts_with('[') || line.starts_with('<')) &&
                           stamp != line && stamp.size() > 6 &&
                           LeadingNumber(stamp.substr(stamp.size() - 4)) &&
                           (Contains(stamp, ".") || Contains(stamp, " "));
    if (const auto message = After(line, " kernel: ")) {
      Append(log, *message, "\n");
    } else if (has_stamp || std::ranges::any_of(kStarts, [line](auto start) {
                 return line.starts_with(start);
               })) {
      Append(log, line, "\n");
    }
  }
  log = GpuLinesOfKernelLog(log);
  if (!log.empty()) snapshot.kernel_log = log;
}

absl::StatusOr<Snapshot> ParsePastedText(std::string_view text) {
  constexpr size_t kMaxLineSize = 1 << 16;
  if (std::cmp_greater(std::ranges::count(text, '\n'), kMaxValues))
    return OverLimit(kMaxValues, "lines");
  const std::string clean = CleanText(text);
  std::vector<std::string_view> lines = Split(clean, "\n");
  std::erase_if(lines, [](std::string_view line) {
    return Trim(line).empty() || line.size() > kMaxLineSize;
  });
  if (lines.empty()) return absl::InvalidArgumentError("it is empty");

  Snapshot snapshot;
  for (const auto read : {ReadShownFiles, ReadRocminfo, ReadLspci,
                          ReadNvidiaSmi, ReadSyclLs, ReadKernelLog}) {
    read(lines, snapshot);
  }
  if (snapshot == Snapshot{}) {
    return absl::InvalidArgumentError(
        "it is no capture or dump, and holds no output of rocminfo, "
        "nvidia-smi, sycl-ls, lspci or dmesg, and no KFD files");
  }
  for (const auto& [id, library] : snapshot.libraries) {
    if (library.listing.devices.size() > kMaxDevices)
      return OverLimit(kMaxDevices, "devices");
  }
  if (snapshot.files.size() > kMaxEntries)
    return OverLimit(kMaxEntries, "files");
  if (snapshot.kernel_log && snapshot.files.empty() &&
      snapshot.libraries.empty()) {
    snapshot.gaps.emplace_back(
        "a kernel log names no target; `gputwin capture -o FILE` would");
  }
  snapshot.partial = true;
  return snapshot;
}

}  // namespace gputwin
