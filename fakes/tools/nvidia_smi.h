// The stand-in for nvidia-smi under `gputwin run`; see docs/nvidia-smi.md.

#ifndef GPUTWIN_FAKES_TOOLS_NVIDIA_SMI_H_
#define GPUTWIN_FAKES_TOOLS_NVIDIA_SMI_H_

#include <chrono>
#include <optional>
#include <string>

#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// The original's options. With none, it prints the table.
struct NvidiaSmiOptions {
  enum class View {
    kTable,
    kList,         // -L
    kReport,       // -q
    kXml,          // -q -x
    kGpuCsv,       // --query-gpu
    kProcessCsv,   // --query-compute-apps
    kGpuHelp,      // --help-query-gpu
    kProcessHelp,  // --help-query-compute-apps
    kTopology,     // topo -m
    kNvlinks,      // nvlink -s
    kVersion,      // --version
  };

  View view = View::kTable;
  std::string fields;              // Of a CSV, or the sections that -d names.
  std::optional<std::string> ids;  // --id
  std::string format;
  std::chrono::system_clock::time_point now;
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
