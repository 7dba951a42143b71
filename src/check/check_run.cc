#include "src/check/check_run.h"

namespace gputwin {
namespace {

bool HasUnnamedGpu(const MachineProfile& machine) {
  return std::ranges::any_of(machine.groups, [](const GpuGroup& group) {
    return group.gpu.target.empty();
  });
}

}  // namespace

FileVerdicts CheckRun::Add(const ScannedFile& file) {
  if (!file.status.ok()) {
    Record(Result::kUnreadableFile);
    return {};
  }
  const bool has_code = HasDeviceCode(file.binary.units);
  has_code_ |= has_code;
  FileVerdicts verdicts;
  for (const MachineProfile& machine : machines_) {
    std::vector<Judgement> judgements = JudgeBinary(file.binary, machine);
    if (judgements.empty() && has_code) {
      Record(Result::kNo);
      if (!machine.groups.empty()) verdicts.hiding_machines.push_back(&machine);
    }
    for (Judgement& judgement : judgements) {
      if (has_code && !judgement.verdict.Runs()) Record(Result::kNo);
      if (has_code && judgement.group->gpu.target.empty())
        Record(Result::kUnnamedGpu);
      verdicts.judgements.push_back(std::move(judgement));
    }
  }
  return verdicts;
}

CheckRun::Result CheckRun::result() const {
  if (has_code_ || machines_.empty()) return worst_;
  const bool has_unnamed_gpu = std::ranges::any_of(machines_, HasUnnamedGpu);
  return std::max(worst_, has_unnamed_gpu ? Result::kUnnamedGpu : Result::kNo);
}

}  // namespace gputwin
