// The GPUs of the machines that a command was given, as targets.

#ifndef GPUTWIN_TOOLS_CLI_MACHINE_GPUS_H_
#define GPUTWIN_TOOLS_CLI_MACHINE_GPUS_H_

#include <vector>

#include "src/report/check_report.h"
#include "tools/cli/command.h"

namespace gputwin {

struct MachineGpus {
  std::vector<GpuGroup> groups;
  bool has_machine_without_gpu = false;
  bool has_unnamed_gpu = false;
};

// Surveys every --machine, or else the default one. Says on standard error
// which machine has no GPU, and which targets are unknown or inferred.
absl::StatusOr<MachineGpus> SurveyMachines(Invocation& invocation);

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_CLI_MACHINE_GPUS_H_
