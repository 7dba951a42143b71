// HSA_OVERRIDE_GFX_VERSION, which makes ROCm take a GPU for another.

#include <algorithm>
#include <set>

#include "src/doctor/rules.h"
#include "src/target/amd.h"
#include "src/visibility/visibility.h"

namespace gputwin::doctor {
namespace {

constexpr std::string_view kVariable = "HSA_OVERRIDE_GFX_VERSION";

struct KnownFit {
  std::string_view real;  // A prefix, or several between spaces.
  std::string_view claimed;
  Fit fit;
};

// From the instruction sets and register files that LLVM gives each processor.
// The first row that matches counts; any other pair is incompatible.
constexpr KnownFit kFits[] = {
    {"gfx902 gfx909 gfx90c", "gfx900", Fit::kCompatible},
    {"gfx101", "gfx1010", Fit::kCompatible},
    {"gfx103", "gfx103", Fit::kCompatible},
    // Not the reverse: only code for gfx1100 works around a fault of that chip.
    {"gfx1101", "gfx1100", Fit::kCompatible},
    {"gfx1103", "gfx1102", Fit::kCompatible},
    {"gfx1152", "gfx1150", Fit::kCompatible},
    {"gfx120", "gfx120", Fit::kCompatible},
    {"gfx110 gfx115", "gfx110", Fit::kNotAssured},
    {"gfx115", "gfx115", Fit::kNotAssured},
};

bool Matches(std::string_view prefixes, std::string_view processor) {
  return std::ranges::any_of(Split(prefixes, " "),
                             [processor](std::string_view prefix) {
                               return processor.starts_with(prefix);
                             });
}

struct Renamed {
  const Device* gpu;
  std::string claimed;
  Fit fit;
};

// The GPUs that a program gets under a false name.
std::vector<Renamed> RenamedGpus(const Examination& exam) {
  std::vector<Renamed> renamed;
  for (const Device* gpu : exam.GpusOf(Vendor::kAmd)) {
    const std::optional<std::string> claimed =
        gpu->facts.Get(fact::kVisibleTarget);
    if (claimed && !gpu->target().empty()) {
      renamed.push_back(
          {gpu, *claimed, FitOfOverride(gpu->target(), *claimed)});
    }
  }
  return renamed;
}

std::string OverrideEvidence(const Examination& exam) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : exam.inventory().variables) {
    if (name.starts_with(kVariable))
      settings.push_back(Cat(name, "=", ShellWord(value)));
  }
  return Join(settings, " ");
}

// The runtime's number for a GPU's node.
uint64_t NodeOf(const Device& gpu) {
  return gpu.facts.Number("hsa.node")
      .value_or(gpu.facts.Get(fact::kKfdNode).value_or(0));
}

// The variable that renames a GPU.
std::string VariableOf(const Examination& exam, const Device& gpu) {
  const auto* variable = visibility::OverrideVariable(
      exam.inventory().variables, NodeOf(gpu), RocmOf(exam));
  return variable == nullptr ? std::string(kVariable) : variable->first;
}

// "gfx90a" gives "9.0.10".
std::string OverrideFor(std::string_view processor) {
  const uint32_t version = AmdVersionOfProcessor(processor).value_or(0);
  return Cat(version / 10000, ".", version / 100 % 100, ".", version % 100);
}

// The command that renames one GPU alone; "" where the runtime cannot do that.
std::string RenameAlone(const Examination& exam, const Device& gpu,
                        std::string_view claimed) {
  if (RocmOf(exam) != visibility::Rocm::kRocm6 || NodeOf(gpu) == 0) return "";
  return Cat("export ", kVariable, "_", NodeOf(gpu), "=", OverrideFor(claimed));
}

bool RunsOn(const Binary& binary, const std::string& target) {
  return Judge(binary.units, {Vendor::kAmd, target}).Runs();
}

// Whether a file runs on the target `before` and not on `after`.
bool LosesAFile(const Examination& exam, const std::string& before,
                const std::string& after) {
  return std::ranges::any_of(exam.binaries(), [&](const Binary& binary) {
    return RunsOn(binary, before) && !RunsOn(binary, after);
  });
}

bool MayRename(const Examination& exam, const Device& gpu,
               const std::string& claimed) {
  const std::string now =
      gpu.facts.Get(fact::kVisibleTarget).value_or(gpu.TargetWithFeatures());
  return FitOfOverride(gpu.target(), claimed) == Fit::kCompatible &&
         !LosesAFile(exam, now, claimed);
}

// The commands that give `gpu` its own name back and leave the other overrides
// that work, and what must then be built.
std::string UndoOverride(const Examination& exam, const Device& gpu) {
  std::vector<std::string> commands;
  std::set<std::string> to_build;
  if (VariableOf(exam, gpu) != kVariable)
    commands.push_back("unset " + VariableOf(exam, gpu));
  const bool has_plain = exam.inventory().variables.contains(kVariable);
  if (has_plain) commands.push_back(Cat("unset ", kVariable));
  for (const auto& [other, claimed, fit] : RenamedGpus(exam)) {
    if (other != &gpu && VariableOf(exam, *other) != kVariable) continue;
    const std::string kept = other == &gpu || fit == Fit::kIncompatible
                                 ? ""
                                 : RenameAlone(exam, *other, claimed);
    if (!kept.empty()) {
      commands.push_back(kept);
    } else if (exam.binaries().empty() ||
               LosesAFile(exam, claimed, other->TargetWithFeatures())) {
      to_build.insert(other->target());
    }
  }
  return Cat(Join(commands, "; "), to_build.empty() ? "" : ", and build for ",
             Join(to_build, " and "));
}

// Sets what was meant where that is safe. People write the target's name, or
// leave out the last number.
std::string MendOverride(const Examination& exam, const std::string& name,
                         const std::string& value) {
  std::string meant =
      visibility::ParseOverride(Trim(value))
          .value_or(visibility::ParseOverride(value + ".0").value_or(value));
  if (!meant.starts_with("gfx")) meant.insert(0, "gfx");
  const bool exists =
      FindAmdProcessor(meant) != nullptr && AmdVersionOfProcessor(meant);
  std::vector<std::string> commands = {"unset " + ShellWord(name)};
  for (const Device* gpu : exam.GpusOf(Vendor::kAmd)) {
    if (!exists || VariableOf(exam, *gpu) != name) continue;
    std::string command = OverrideCommand(exam, *gpu, meant);
    if (command.starts_with(Cat("export ", name, "="))) return command;
    if (!command.empty()) commands.push_back(std::move(command));
  }
  return Join(commands, "; ");
}

}  // namespace

Fit FitOfOverride(std::string_view real, std::string_view claimed) {
  if (real == claimed) return Fit::kCompatible;
  const KnownFit* known = std::ranges::find_if(kFits, [&](const KnownFit& row) {
    return Matches(row.real, real) && Matches(row.claimed, claimed);
  });
  return known == std::end(kFits) ? Fit::kIncompatible : known->fit;
}

std::string OverrideCommand(const Examination& exam, const Device& gpu,
                            const std::string& claimed) {
  // Windows has no ROCr, which reads the variables.
  if (exam.OnWindows() || !MayRename(exam, gpu, claimed)) return "";
  const bool suits_all =
      std::ranges::all_of(exam.GpusOf(Vendor::kAmd), [&](const Device* other) {
        return VariableOf(exam, *other) == kVariable
                   ? MayRename(exam, *other, claimed)
                   : other != &gpu;
      });
  return suits_all ? Cat("export ", kVariable, "=", OverrideFor(claimed))
                   : RenameAlone(exam, gpu, claimed);
}

Reports OverrideMalformed(const Examination& exam) {
  Reports reports;
  if (exam.GpusOf(Vendor::kAmd).empty()) return reports;
  for (const auto& [name, value] : exam.inventory().variables) {
    if (!name.starts_with(kVariable)) continue;
    const std::optional<std::string> processor =
        visibility::ParseOverride(value);
    if (processor &&
        (processor->empty() || FindAmdProcessor(*processor) != nullptr)) {
      continue;
    }
    reports.push_back({Vendor::kAmd,
                       Cat("ROCm does not start, as ", name,
                           processor ? " names no processor"
                                     : " is not three numbers like 10.3.0"),
                       {Cat(name, "=", ShellWord(value))},
                       MendOverride(exam, name, value)});
  }
  return reports;
}

Reports OverrideHitsOtherGpu(const Examination& exam) {
  Reports reports;
  const std::vector<const Device*> gpus = exam.GpusOf(Vendor::kAmd);
  for (const Renamed& victim : RenamedGpus(exam)) {
    const auto meant = std::ranges::find_if(gpus, [&](const Device* gpu) {
      return gpu->facts.Get(fact::kVisible) == true &&
             FitOfOverride(gpu->target(), victim.claimed) != Fit::kIncompatible;
    });
    if (victim.fit != Fit::kIncompatible || meant == gpus.end() ||
        VariableOf(exam, *victim.gpu) != kVariable) {
      continue;
    }
    reports.push_back({*victim.gpu,
                       Cat("the override for ", (*meant)->Describe(),
                           " also makes this GPU a ", victim.claimed,
                           ", whose code it cannot run"),
                       {OverrideEvidence(exam)},
                       UndoOverride(exam, *victim.gpu)});
  }
  return reports;
}

Reports OverrideIncompatible(const Examination& exam) {
  Reports reports;
  for (const auto& [gpu, claimed, fit] : RenamedGpus(exam)) {
    if (fit == Fit::kCompatible) continue;
    const bool hopeless = fit == Fit::kIncompatible;
    reports.push_back(
        {*gpu,
         Cat("the override makes this GPU a ", claimed,
             hopeless ? ", whose code it cannot run, and which can hang it"
                      : ", whose code is not assured to run on it"),
         {OverrideEvidence(exam)},
         UndoOverride(exam, *gpu),
         hopeless ? Severity::kError : Severity::kWarning});
  }
  return reports;
}

}  // namespace gputwin::doctor
