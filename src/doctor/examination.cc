#include "src/doctor/examination.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "src/host/absl_text.h"

namespace gputwin::doctor {

Examination::Examination(const Host& host, const Inventory& inventory,
                         std::span<const Binary> binaries)
    : host_(host),
      inventory_(inventory),
      binaries_(binaries),
      log_(host.environment().KernelLog().value_or("")),
      profile_(ProfileOfMachine(host, inventory)) {
  for (const Binary& binary : binaries) {
    const std::vector<Judgement> judgements = JudgeBinary(binary, profile_);
    std::map<size_t, const Judgement*> by_position;
    for (const Judgement& judgement : judgements) {
      for (const size_t position : judgement.group->positions)
        by_position[position] = &judgement;
    }
    for (const auto& [position, judgement] : by_position) {
      if (!gpus()[position].target().empty())
        judged_gpus_.push_back({binary, gpus()[position], *judgement});
    }
  }
}

std::vector<const Device*> Examination::GpusOf(Vendor vendor) const {
  std::vector<const Device*> own;
  for (const Device& gpu : gpus()) {
    if (gpu.vendor == vendor) own.push_back(&gpu);
  }
  return own;
}

bool Examination::UnderScheduler() const {
  return std::ranges::any_of(
      std::initializer_list{"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID",
                            "KUBERNETES_SERVICE_HOST"},
      [this](const char* name) {
        return host_.environment().Get(name).has_value();
      });
}

bool Examination::SurelyLacks(Vendor vendor) const {
  return Answered(source::kPci) && !inventory_.provenance.partial && !InWsl() &&
         GpusOf(vendor).empty();
}

bool Examination::IsSkippedByKfd(const Device& gpu) const {
  return Answered(source::kKfd) && Source(source::kKfd).findings.empty() &&
         !inventory_.provenance.partial &&
         gpu.facts.Get(fact::kKernelDriver) == "amdgpu" &&
         !gpu.facts.Get(fact::kKfdNode);
}

const ProbeResult& Examination::Source(SourceId name) const {
  static const ProbeResult kNotAsked{.state = ProbeResult::State::kNotRecorded};
  const ProbeResult* source = inventory_.Source(name);
  return source == nullptr ? kNotAsked : *source;
}

const Finding* Examination::CallThatReturned(SourceId source,
                                             int64_t status) const {
  const std::vector<Finding>& findings = Source(source).findings;
  const auto found = std::ranges::find(findings, status, &Finding::status);
  return found == findings.end() ? nullptr : &*found;
}

std::string Examination::ReadTrimmed(const std::string& path) const {
  return std::string(Trim(files().Read(path).value_or("")));
}

std::optional<bool> Examination::Exists(const std::string& path) const {
  const absl::Status status = files().Stat(path).status();
  if (!status.ok() && !absl::IsNotFound(status)) return std::nullopt;
  return status.ok();
}

std::string Examination::KernelLogLine(
    std::initializer_list<std::string_view> words) const {
  for (const std::string_view line : Split(log_, "\n")) {
    if (std::ranges::all_of(words, [line](std::string_view word) {
          return Contains(line, word);
        })) {
      return Cat("kernel log: ", line);
    }
  }
  return "";
}

std::string ShellWord(std::string_view text) {
  const auto plain = [](char c) {
    return absl::ascii_isalnum(c) || Contains("_-+./,:=", {&c, 1});
  };
  if (!text.empty() && std::ranges::all_of(text, plain))
    return std::string(text);
  return Cat("'", absl::StrReplaceAll(Absl(text), {{"'", "'\\''"}}), "'");
}

}  // namespace gputwin::doctor
