#include "fakes/builder/mig.h"

#include <algorithm>

#include "src/abi/cuda.h"
#include "src/abi/nvml.h"
#include "src/base/text.h"
#include "src/base/uuid.h"
#include "src/capture/libraries/from_facts.h"
#include "src/snapshot/answers.h"

namespace gputwin::builder {
namespace {

// Each is "NAME:MULTIPROCESSORS:MIB".
constexpr std::string_view kProfiles = "mig_profiles";
constexpr uint64_t kSlices = 7;

std::vector<MigInstance> ProfilesOf(const GpuModel& model) {
  std::vector<MigInstance> profiles;
  const std::string text = model.facts.Text(kProfiles).value_or("");
  for (std::string_view row : Split(text, " ")) {
    const std::string name(TakeField(row, ':'));
    const uint64_t units = ParseNumber(TakeField(row, ':')).value_or(0);
    profiles.push_back({name, units, ParseNumber(row).value_or(0)});
  }
  return profiles;
}

std::string UuidOfInstance(std::string_view gpu, size_t number) {
  std::string bytes(gpu.rbegin(), gpu.rend());
  bytes.resize(kUuidSize);
  bytes[0] = static_cast<char>(bytes[0] + number);
  return bytes;
}

// Each instance is one compute instance, with its share of the card's engines.
void AddEngines(const GpuModel& model, const MigInstance& instance,
                Facts& own) {
  std::string_view profile = instance.profile;
  const uint64_t slices = TakeNumber(profile).value_or(0);
  const bool is_a100 = model.target == "sm_80";
  own.SetNumber("compute_instance", 0);
  for (const char* name : {"slices", "compute_slices", "copy_engines"})
    own.SetNumber(name, slices);
  own.SetNumber("decoders", is_a100 ? slices * 5 / kSlices : slices);
  own.SetNumber("jpeg_decoders", is_a100 ? slices / kSlices : slices);
  own.SetNumber("flow_accelerators", slices / kSlices);
}

void EraseInstances(Answers& nvml) {
  for (const abi::Question& get : abi::InstanceQuestions(abi::nvml::kLibrary)) {
    nvml.erase(get.Key());
    for (const abi::Question& question :
         abi::QuestionsOf(abi::nvml::kLibrary, abi::Scope::kInstance))
      nvml.erase(question.Key(*get.selector));
  }
}

}  // namespace

bool HasMigProfiles(const GpuModel& model) {
  return model.facts.Find(kProfiles) != nullptr;
}

absl::StatusOr<std::vector<MigInstance>> ParseMigLayout(
    const GpuModel& model, std::string_view layout) {
  std::vector<MigInstance> instances;
  if (layout == "off") return instances;
  const std::vector<MigInstance> profiles = ProfilesOf(model);
  uint64_t slices = 0;
  uint64_t mib = 0;
  for (std::string_view name : Split(layout, ",+ ")) {
    const auto profile =
        std::ranges::find(profiles, name, &MigInstance::profile);
    if (profile == profiles.end()) {
      instances.clear();
      break;
    }
    instances.push_back(*profile);
    slices += TakeNumber(name).value_or(0);
    mib += profile->memory_mib;
  }
  if (instances.empty()) {
    std::string names;
    for (const MigInstance& profile : profiles)
      Append(names, ", ", profile.profile);
    return absl::InvalidArgumentError(
        Cat("expected off, or between commas some of the ", model.product,
            "'s profiles:", std::string_view(names).substr(!names.empty())));
  }
  if (slices > kSlices || mib > model.memory_bytes >> 20) {
    return absl::InvalidArgumentError(Cat(
        "these need ", slices, " slices and ", mib, " MiB, and the ",
        model.product, " has ", kSlices, " and ", model.memory_bytes >> 20));
  }
  return instances;
}

void WriteMig(const GpuModel& model, Answers& nvml, Answers& cuda) {
  const std::vector<MigInstance>& instances = model.instances;
  const std::string uuid(TextOf(cuda, abi::cuda::kGetUuid.name));
  Facts managed;
  managed.Set(fact::kMig, !instances.empty());
  for (size_t i = 0; i < instances.size(); ++i) {
    Facts own;
    own.Set(
        fact::kProduct,
        std::string(Trim(Cat(model.product, " MIG ", instances[i].profile))));
    own.Set(fact::kUuid, "MIG-" + FormatUuid(UuidOfInstance(uuid, i)));
    own.Set(fact::kInstanceId, i + 1);
    own.Set(fact::kComputeUnits, instances[i].units);
    own.Set(fact::kInstanceMemoryMib, instances[i].memory_mib);
    AddEngines(model, instances[i], own);
    AddInstance(managed, i, own);
  }
  EraseInstances(nvml);
  AnswerFromFacts(abi::nvml::kLibrary, managed, nvml);

  Facts seen;
  seen.Set(fact::kMemoryBytes, instances.empty()
                                   ? model.memory_bytes
                                   : instances[0].memory_mib << 20);
  seen.Set(fact::kComputeUnits,
           instances.empty() ? model.units : instances[0].units);
  AnswerFromFacts(abi::cuda::kLibrary, seen, cuda);
  // Only the newer function gives an instance a UUID of its own.
  if (!uuid.empty()) {
    cuda[abi::cuda::kGetUuidV2.name] =
        Answer::Bytes(instances.empty() ? uuid : UuidOfInstance(uuid, 0));
  }
}

}  // namespace gputwin::builder
