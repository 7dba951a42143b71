#include "src/doctor/examination.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "src/host/absl_text.h"

namespace gputwin::doctor {
namespace {

bool HasCodeOf(const Binary& binary, Vendor vendor) {
  return std::ranges::any_of(binary.units, [vendor](const Unit& unit) {
    return std::ranges::any_of(unit.images, [vendor](const Image& image) {
      return image.code.vendor == vendor;
    });
  });
}

}  // namespace

Examination::Examination(const Host& host, const Inventory& inventory,
                         std::span<const Binary> binaries)
    : host_(host),
      inventory_(inventory),
      binaries_(binaries),
      log_(host.environment().KernelLog().value_or("")) {
  for (const Binary& binary : binaries) JudgeBinary(binary);
}

void Examination::JudgeBinary(const Binary& binary) {
  const bool has_own = std::ranges::any_of(
      gpus(), [&](const Device& gpu) { return HasCodeOf(binary, gpu.vendor); });
  for (const Device& gpu : gpus()) {
    if (gpu.target().empty() || gpu.facts.Get(fact::kVisible) == false ||
        (has_own && !HasCodeOf(binary, gpu.vendor))) {
      continue;
    }
    GpuTarget target{
        gpu.vendor,
        gpu.facts.Get(fact::kVisibleTarget).value_or(gpu.TargetWithFeatures())};
    if (gpu.vendor == Vendor::kNvidia) {
      target.cuda_driver_version =
          Source(source::kCuda).system.Get(fact::kCudaVersion);
    }
    verdicts_.push_back({binary, gpu, Judge(binary.units, target)});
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
  return Is(source::kPci, ProbeResult::State::kAnswered) &&
         !inventory_.provenance.partial && !InWsl() && GpusOf(vendor).empty();
}

bool Examination::IsSkippedByKfd(const Device& gpu) const {
  return Is(source::kKfd, ProbeResult::State::kAnswered) &&
         Source(source::kKfd).findings.empty() &&
         !inventory_.provenance.partial &&
         gpu.facts.Get(fact::kKernelDriver) == "amdgpu" &&
         !gpu.facts.Get(fact::kKfdNode);
}

const ProbeResult& Examination::Source(SourceId name) const {
  static const ProbeResult kNotAsked{.state = ProbeResult::State::kNotRecorded};
  const ProbeResult* source = inventory_.Source(name);
  return source == nullptr ? kNotAsked : *source;
}

const Finding* Examination::Returned(SourceId source, int64_t status) const {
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
