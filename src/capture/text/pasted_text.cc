#include "src/capture/text/pasted_text.h"

#include <algorithm>
#include <string>
#include <vector>

#include "src/capture/limits.h"
#include "src/capture/text/lines.h"
#include "src/capture/text/readers.h"
#include "src/host/text.h"
#include "src/target/scan.h"

namespace gputwin {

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
