// The machine works, but a given file has no code that runs on its GPUs.

#include <algorithm>

#include "src/doctor/rules.h"
#include "src/host/version.h"
#include "src/target/amd.h"
#include "src/target/nvidia.h"

namespace gputwin::doctor {
namespace {

Reports WithReason(const Examination& exam,
                   std::initializer_list<Reason> reasons,
                   std::string_view summary,
                   Severity severity = Severity::kError) {
  Reports reports;
  for (const Judged& judged : exam.verdicts()) {
    if (judged.verdict.Runs() ||
        std::ranges::count(reasons, judged.verdict.reason) == 0) {
      continue;
    }
    reports.push_back(
        {judged.gpu,
         Cat(judged.binary.name, summary),
         {judged.Evidence()},
         judged.verdict.fix.empty() ? "run it to find out" : judged.verdict.fix,
         severity});
  }
  return reports;
}

// The command that lets a processor which the file has code for stand in for
// the GPU; or "".
std::string CompatibleOverride(const Examination& exam, const Judged& judged) {
  if (judged.gpu.vendor != Vendor::kAmd) return "";
  for (const AmdProcessor& other : AmdProcessors()) {
    const std::string name(other.name);
    if (other.is_generic ||
        FitOfOverride(judged.gpu.target(), name) != Fit::kCompatible ||
        !Judge(judged.binary.units, {Vendor::kAmd, name}).Runs()) {
      continue;
    }
    std::string command = OverrideCommand(exam, judged.gpu, name);
    if (!command.empty()) return command;
  }
  return "";
}

}  // namespace

Reports ToolkitDroppedGpu(const Examination& exam) {
  Reports reports;
  for (const Judged& judged : exam.verdicts()) {
    const absl::StatusOr<NvidiaTarget> target =
        ParseNvidiaTarget(judged.gpu.target());
    if (!target.ok() || judged.verdict.reason != Reason::kNoCode) continue;
    // CUDA 11 dropped sm_30, 12 the rest of Kepler, and 13 all before Turing.
    const uint64_t last = target->sm < 35   ? 10
                          : target->sm < 50 ? 11
                          : target->sm < 75 ? 12
                                            : UINT64_MAX;
    if (ToolkitOf(judged.binary) <= last) continue;
    reports.push_back(
        {judged.gpu,
         Cat(judged.binary.name, " was built with CUDA ",
             ToolkitOf(judged.binary), ", which cannot build for this GPU"),
         {judged.Evidence()},
         Cat("build with CUDA ", last, " and ", judged.verdict.flag)});
  }
  return reports;
}

Reports NoCodeForGpu(const Examination& exam) {
  Reports reports;
  for (const Judged& judged : exam.verdicts()) {
    const Reason reason = judged.verdict.reason;
    if (judged.verdict.Runs() ||
        (reason != Reason::kNoCode && reason != Reason::kGenericVersion)) {
      continue;
    }
    std::string fix = judged.verdict.fix.empty() ? "rebuild it for this GPU"
                                                 : judged.verdict.fix;
    if (const std::string command = CompatibleOverride(exam, judged);
        !command.empty()) {
      Append(fix, "; or ", command);
    }
    // Most programs use only device 0.
    const bool is_spare = judged.gpu.facts.Get(fact::kIntegrated) == true &&
                          judged.gpu.facts.Get(fact::kVisibleIndex) > 0;
    reports.push_back(
        {judged.gpu,
         Cat(judged.binary.name, judged.verdict.outcome == Outcome::kPartial
                                     ? " has code for this GPU only in parts"
                                     : " has no code for this GPU"),
         {judged.Evidence()},
         fix,
         is_spare ? Severity::kWarning : Severity::kError});
  }
  return reports;
}

Reports FeatureMismatch(const Examination& exam) {
  return WithReason(
      exam, {Reason::kFeatureMismatch},
      " demands another xnack or sramecc setting than the GPU has");
}

Reports PtxTooNew(const Examination& exam) {
  return WithReason(
      exam, {Reason::kPtxTooNew},
      " has only PTX for this GPU, and the driver is too old for it");
}

Reports CodeObjectTooNew(const Examination& exam) {
  Reports reports =
      WithReason(exam, {Reason::kCodeObjectVersion},
                 " has a code object version that the runtime does not load");
  const std::optional<std::string> hip =
      exam.Source(source::kHip).system.Get(fact::kVersion);
  if (!hip || VersionIn(*hip) >= Version{6, 2}) return reports;
  for (const Judged& judged : exam.verdicts()) {
    const auto is_new = [](const Code& code) {
      return code.code_object_version >= 6;
    };
    if (std::ranges::none_of(judged.verdict.chosen, is_new) ||
        BringsOwnHip(exam, judged.binary)) {
      continue;
    }
    reports.push_back(
        {judged.gpu,
         Cat(judged.binary.name,
             " has code object v6, which this ROCm likely predates"),
         {"hipRuntimeGetVersion: " + *hip},
         Cat("update ROCm, or compile with --offload-arch=",
             judged.gpu.target(), " -mcode-object-version=",
             VersionIn(*hip) >= Version{6} ? 5 : 4)});
  }
  return reports;
}

Reports BinaryUnknown(const Examination& exam) {
  return WithReason(
      exam,
      {Reason::kFeatureUnknown, Reason::kUnknownGpu, Reason::kUnknownCode},
      " may or may not run on this GPU", Severity::kNote);
}

}  // namespace gputwin::doctor
