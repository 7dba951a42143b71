#include <algorithm>
#include <string>

#include "src/capture/text/lines.h"
#include "src/capture/text/readers.h"
#include "src/host/gpu_words.h"
#include "src/host/text.h"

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

}  // namespace gputwin
