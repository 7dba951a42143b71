#include <string>

#include "src/base/text.h"
#include "src/capture/text/lines.h"
#include "src/capture/text/readers.h"
#include "src/host/gpu_words.h"

namespace gputwin {

void ReadKernelLog(Lines lines, Snapshot& snapshot) {
  std::string log;
  for (const std::string_view line : lines)
    Append(log, After(line, " kernel: ").value_or(line), "\n");
  log = GpuLinesOfKernelLog(log);
  if (!log.empty()) snapshot.kernel_log = log;
}

}  // namespace gputwin
