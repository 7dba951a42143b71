#include "src/target/compatibility.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "src/base/text.h"
#include "src/target/amd.h"
#include "src/target/intel.h"
#include "src/target/quote.h"

namespace gputwin {
namespace {

using Kind = Code::Kind;
using Variant = NvidiaTarget::Variant;

// How well one build suits a GPU. Of two equal outcomes the higher `closeness`
// wins.
struct Fit {
  Outcome outcome = Outcome::kDoesNotRun;
  Reason reason = Reason::kNoCode;
  uint32_t closeness = 0;
  TegraRule tegra_rule = TegraRule::kNone;

  auto Rank() const {
    return std::tuple(outcome == Outcome::kRuns, outcome == Outcome::kRunsByJit,
                      outcome == Outcome::kUnknown, reason != Reason::kNoCode,
                      closeness);
  }
};

template <typename FitOf>
Choice Best(std::span<const Code* const> builds, Vendor vendor, FitOf fit_of) {
  Fit best;
  const Code* chosen = nullptr;
  for (const Code* code : builds) {
    if (code->vendor != vendor) continue;
    if (const Fit fit = fit_of(*code); fit.Rank() > best.Rank()) {
      best = fit;
      chosen = code;
    }
  }
  return {best.outcome, best.reason, chosen, best.tegra_rule};
}

std::optional<Fit> CodeObjectObstacle(const Code& code,
                                      const AmdProcessor* generic_of) {
  if (code.kind != Kind::kCodeObject) return std::nullopt;
  if (code.code_object_version > kNewestCodeObjectVersion) {
    return Fit{Outcome::kUnknown, Reason::kCodeObjectVersion};
  }
  if (code.code_object_version <
      (generic_of ? kCodeObjectVersionForGeneric : kOldestCodeObjectVersion)) {
    return Fit{Outcome::kDoesNotRun, Reason::kCodeObjectVersion};
  }
  if (generic_of && code.generic_version < generic_of->generic_version) {
    return Fit{Outcome::kDoesNotRun, Reason::kGenericVersion};
  }
  return std::nullopt;
}

// For code that is neither for the GPU's processor nor for its known family.
// `processor` is the GPU's row, if the table has one.
Fit FitOfOtherAmdCode(const Code& code, std::string_view gpu,
                      const AmdProcessor* processor) {
  const Fit unknown{Outcome::kUnknown,
                    processor ? Reason::kUnknownCode : Reason::kUnknownGpu};
  const std::optional<uint32_t> version = AmdVersionOfProcessor(gpu);
  if (!version) return unknown;
  if (processor && !processor->generic_family.empty()) return {};
  const absl::StatusOr<AmdTargetId> id = ParseAmdTargetId(code.target);
  if (!id.ok()) return !processor || code.generic_version > 0 ? unknown : Fit{};
  // Only a family of the GPU's own generation can have it as a member.
  if (AmdMajorOfGeneric(id->processor) != *version / 10000) return {};
  if (!processor || !FindAmdProcessor(id->processor)) return unknown;
  // A strict processor may load the generic code of its base, but cannot
  // execute every instruction that such code may have.
  const AmdProcessor* const base = FindAmdProcessor(AmdBaseProcessor(gpu));
  return base && base->generic_family == id->processor ? unknown : Fit{};
}

// Every feature that the GPU has is in a known state here.
Fit AmdFit(const Code& code, const AmdTargetId& gpu) {
  if (code.kind == Kind::kSpirv) return {Outcome::kRunsByJit, Reason::kNone};
  const AmdProcessor* const processor = FindAmdProcessor(gpu.processor);
  const absl::StatusOr<AmdTargetId> id = ParseAmdTargetId(code.target);
  const bool is_own = id.ok() && id->processor == gpu.processor;
  const bool is_family =
      id.ok() && processor && id->processor == processor->generic_family;
  if (!is_own && !is_family)
    return FitOfOtherAmdCode(code, gpu.processor, processor);
  if (code.kind == Kind::kOther)
    return {Outcome::kUnknown, Reason::kUnknownCode};
  if ((id->xnack && id->xnack != gpu.xnack) ||
      (id->sramecc && id->sramecc != gpu.sramecc)) {
    return {Outcome::kDoesNotRun, Reason::kFeatureMismatch};
  }
  const uint32_t closeness =
      (is_own ? 4 : 0) + (id->xnack ? 1 : 0) + (id->sramecc ? 1 : 0);
  return CodeObjectObstacle(code, is_own ? nullptr : processor)
      .value_or(Fit{Outcome::kRuns, Reason::kNone, closeness});
}

std::vector<bool> PossibleStates(std::optional<bool> known, bool is_supported) {
  if (known || !is_supported) return {known.value_or(false)};
  return {false, true};
}

// Tries each state that the GPU may be in. The answer stands only if it is the
// same in all of them.
Choice ChooseForAmd(std::span<const Code* const> builds,
                    const AmdTargetId& gpu) {
  const AmdProcessor* const processor = FindAmdProcessor(gpu.processor);
  std::optional<Choice> working, failing;
  for (const bool xnack :
       PossibleStates(gpu.xnack, !processor || processor->xnack)) {
    for (const bool sramecc :
         PossibleStates(gpu.sramecc, !processor || processor->sramecc)) {
      const AmdTargetId state{gpu.processor, sramecc, xnack};
      const Choice choice = Best(builds, Vendor::kAmd, [&](const Code& code) {
        return AmdFit(code, state);
      });
      std::optional<Choice>& kept =
          choice.reason == Reason::kNone ? working : failing;
      if (!kept || choice.outcome == Outcome::kRunsByJit ||
          choice.outcome == Outcome::kUnknown) {
        kept = choice;
      }
    }
  }
  if (working && failing)
    return {Outcome::kUnknown, Reason::kFeatureUnknown, working->code};
  return working ? *working : *failing;
}

// The rules for all but Tegra's machine code. They are about numbers alone, so
// they hold for processors that the table lacks.
bool Reaches(const NvidiaTarget& built, bool is_machine_code, uint32_t gpu) {
  const uint32_t from = CurrentSmNumber(built.sm);
  const uint32_t to = CurrentSmNumber(gpu);
  if (from == to) return true;
  if (built.variant == Variant::kSpecific) return false;
  if (built.variant == Variant::kFamily)
    return from / 10 == to / 10 && from < to;
  return built.sm < gpu && (!is_machine_code || from / 10 == to / 10);
}

// What keeps plain machine code for `built` from a GPU that it otherwise
// reaches.
std::optional<Fit> TegraObstacle(uint32_t built, uint32_t gpu,
                                 std::optional<int> driver) {
  if (CurrentSmNumber(built) == CurrentSmNumber(gpu)) return std::nullopt;
  const auto no = [&](TegraRule rule) {
    return Fit{Outcome::kDoesNotRun, Reason::kNoCode, built, rule};
  };
  if (IsTegra(built)) return no(TegraRule::kCodeIsForTegra);
  if (!IsTegra(gpu)) return std::nullopt;
  constexpr uint32_t kOldestOfCuda13 = 75;
  if (gpu < kOldestOfCuda13) return no(TegraRule::kGpuNeedsOwnCode);
  if (!driver) {
    return Fit{Outcome::kUnknown, Reason::kUnknownCode, built,
               TegraRule::kGpuNeedsNewerDriver};
  }
  if (*driver < kCudaForDesktopCodeOnTegra)
    return no(TegraRule::kGpuNeedsNewerDriver);
  return std::nullopt;
}

// `sm` is 0 if the GPU's target is not known.
Fit NvidiaFit(const Code& code, uint32_t sm, std::optional<int> driver) {
  const absl::StatusOr<NvidiaTarget> built = ParseNvidiaTarget(code.target);
  if (!built.ok()) return {Outcome::kUnknown, Reason::kUnknownCode};
  if (sm == 0) return {Outcome::kUnknown, Reason::kUnknownGpu};
  const bool is_machine_code =
      code.kind == Kind::kCubin || code.kind == Kind::kBitcode;
  if (!Reaches(*built, is_machine_code, sm)) return {};
  if (is_machine_code && built->variant == Variant::kPlain) {
    if (const auto obstacle = TegraObstacle(built->sm, sm, driver))
      return *obstacle;
  }
  if (code.kind == Kind::kOther)
    return {Outcome::kUnknown, Reason::kUnknownCode};
  const uint32_t closeness = built->sm * 4 +
                             (built->variant == Variant::kSpecific ? 2 : 0) +
                             (built->variant == Variant::kFamily ? 1 : 0);
  if (code.kind != Kind::kPtx) {
    // Machine code wins over code that is yet to be linked.
    return {Outcome::kRuns, Reason::kNone,
            code.kind == Kind::kCubin ? closeness : 0};
  }
  if (driver) {
    const std::optional<int> needed = CudaVersionForPtx(code.ptx_version);
    if (!needed && *driver > NewestKnownCudaVersion())
      return {Outcome::kUnknown, Reason::kUnknownCode};
    if (!needed || *driver < *needed)
      return {Outcome::kDoesNotRun, Reason::kPtxTooNew, closeness};
  }
  return {Outcome::kRunsByJit, Reason::kNone, closeness};
}

absl::StatusOr<GpuTarget> ParseAmdGpu(std::string_view text) {
  const absl::StatusOr<AmdTargetId> id = ParseAmdTargetId(text);
  if (!id.ok()) return id.status();
  if (!AmdVersionOfProcessor(id->processor)) {
    return absl::InvalidArgumentError(absl::StrCat(
        id->processor, " is a family, not a GPU; name one of its processors"));
  }
  const AmdProcessor* const row = FindAmdProcessor(id->processor);
  const bool lacks_xnack = row != nullptr && id->xnack && !row->xnack;
  if (lacks_xnack || (row != nullptr && id->sramecc && !row->sramecc)) {
    return absl::InvalidArgumentError(
        absl::StrCat(id->processor, " has no ",
                     lacks_xnack ? "xnack" : "sramecc", " feature"));
  }
  return GpuTarget{Vendor::kAmd, id->ToString()};
}

std::vector<std::string> CoveringAmdTargets(
    const std::set<std::string>& targets) {
  std::set<std::pair<uint32_t, std::string>> processors;
  for (std::string_view target : targets) {
    const std::string_view name = TakeField(target, ':');
    if (const auto version = AmdVersionOfProcessor(name))
      processors.emplace(*version, name);
  }
  const auto family_of = [](const auto& entry) {
    const AmdProcessor* const row = FindAmdProcessor(entry.second);
    return row ? row->generic_family : "";
  };
  std::vector<std::string> cover;
  for (const auto& entry : processors) {
    const std::string_view family = family_of(entry);
    const bool is_shared =
        !family.empty() &&
        std::ranges::count(processors, family, family_of) > 1;
    std::string name = is_shared ? std::string(family) : entry.second;
    if (std::ranges::find(cover, name) == cover.end())
      cover.push_back(std::move(name));
  }
  return cover;
}

std::vector<std::string> CoveringNvidiaTargets(
    const std::set<std::string>& targets) {
  std::set<uint32_t> numbers;
  for (const std::string& target : targets) {
    if (const auto parsed = ParseNvidiaTarget(target); parsed.ok())
      numbers.insert(parsed->sm);
  }
  std::vector<std::string> cover;
  for (const uint32_t sm : numbers) {
    const auto runs = [sm](const std::string& target) {
      const Code cubin{Kind::kCubin, Vendor::kNvidia, target};
      return NvidiaFit(cubin, sm, std::nullopt).outcome == Outcome::kRuns;
    };
    if (std::ranges::none_of(cover, runs))
      cover.push_back(NvidiaTarget{.sm = sm}.ToString());
  }
  return cover;
}

}  // namespace

absl::StatusOr<GpuTarget> ParseGpuTarget(std::string_view text) {
  if (text.starts_with("gfx")) return ParseAmdGpu(text);
  if (text.starts_with("sm_") || text.starts_with("compute_")) {
    const absl::StatusOr<NvidiaTarget> target = ParseNvidiaTarget(text);
    if (!target.ok()) return target.status();
    return GpuTarget{Vendor::kNvidia,
                     NvidiaTarget{.sm = target->sm}.ToString()};
  }
  if (IntelIpVersionOfArchitecture(text))
    return GpuTarget{Vendor::kIntel, std::string(text)};
  return absl::InvalidArgumentError(
      absl::StrCat(QuotedStart(text),
                   " is not a target; expected a name such as gfx942, "
                   "gfx90a:xnack- or sm_90"));
}

Choice ChooseCode(std::span<const Code* const> builds, const GpuTarget& gpu) {
  if (gpu.vendor == Vendor::kAmd) {
    return ChooseForAmd(builds,
                        ParseAmdTargetId(gpu.target).value_or(AmdTargetId{}));
  }
  if (gpu.vendor == Vendor::kNvidia) {
    const uint32_t sm =
        ParseNvidiaTarget(gpu.target).value_or(NvidiaTarget{}).sm;
    return Best(builds, gpu.vendor, [&](const Code& code) {
      return NvidiaFit(code, sm, gpu.cuda_driver_version);
    });
  }
  // There are no rules for Intel's code.
  const auto other = std::ranges::find_if(
      builds, [](const Code* code) { return !code->vendor; });
  if (other == builds.end()) return {};
  return {Outcome::kUnknown, Reason::kUnknownCode, *other};
}

std::vector<std::string> CoveringTargets(Vendor vendor,
                                         std::span<const GpuTarget> gpus) {
  std::set<std::string> targets;
  for (const GpuTarget& gpu : gpus) {
    if (gpu.vendor == vendor && !gpu.target.empty()) targets.insert(gpu.target);
  }
  if (vendor == Vendor::kAmd) return CoveringAmdTargets(targets);
  if (vendor == Vendor::kNvidia) return CoveringNvidiaTargets(targets);
  return {targets.begin(), targets.end()};
}

}  // namespace gputwin
