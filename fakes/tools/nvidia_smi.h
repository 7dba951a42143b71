// The part of nvidia-smi that scripts use, for `gputwin run`.

#ifndef GPUTWIN_FAKES_TOOLS_NVIDIA_SMI_H_
#define GPUTWIN_FAKES_TOOLS_NVIDIA_SMI_H_

#include <optional>
#include <string>

#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// The values of the original's options. With no query, it lists as -L does.
struct NvidiaSmiOptions {
  std::optional<std::string> query;  // --query-gpu
  std::optional<std::string> ids;    // --id
  std::string format;
};

struct NvidiaSmiResult {
  std::string output;  // The original writes its errors there too.
  int exit_status = 0;
};

// Like the original, it loads NVML into this process.
NvidiaSmiResult RunNvidiaSmi(const DynamicLoader& loader,
                             const NvidiaSmiOptions& options);

// Whether the machine would have the program, which comes with NVIDIA's driver.
// Build scripts take its presence for that of the driver.
bool HasNvidiaSmi(const Snapshot& machine);

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_TOOLS_NVIDIA_SMI_H_
