#include "src/doctor/examination.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace gputwin::doctor {

Examination::Examination(const Host& host, const Inventory& inventory,
                         std::span<const Binary> binaries)
    : host_(host),
      inventory_(inventory),
      binaries_(binaries),
      log_(host.environment().KernelLog().value_or("")) {}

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
  return Is("pci", ProbeResult::State::kAnswered) &&
         !inventory_.provenance.partial && !InWsl() && GpusOf(vendor).empty();
}

const ProbeResult& Examination::Source(std::string_view name) const {
  static const ProbeResult kNotAsked{.state = ProbeResult::State::kNotRecorded};
  const ProbeResult* source = inventory_.Source(name);
  return source == nullptr ? kNotAsked : *source;
}

const Finding* Examination::Returned(std::string_view source,
                                     int64_t status) const {
  const std::vector<Finding>& findings = Source(source).findings;
  const auto found = std::ranges::find(findings, status, &Finding::status);
  return found == findings.end() ? nullptr : &*found;
}

std::string Examination::Text(const std::string& path) const {
  return std::string(Trim(files().Read(path).value_or("")));
}

std::optional<bool> Examination::Exists(const std::string& path) const {
  const absl::Status status = files().Stat(path).status();
  if (!status.ok() && !absl::IsNotFound(status)) return std::nullopt;
  return status.ok();
}

std::string Examination::LogLine(
    std::initializer_list<std::string_view> words) const {
  for (const std::string_view line : Split(log_, "\n")) {
    if (std::ranges::all_of(words, [line](std::string_view word) {
          return Contains(line, word);
        }))
      return Cat("kernel log: ", line);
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
