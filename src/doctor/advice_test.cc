// Follows the doctor's advice to the letter, on machines with several GPUs,
// variables and files. It must never raise a new finding.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "src/base/text.h"
#include "src/doctor/test_world.h"

namespace gputwin {
namespace {

using ::testing::IsSubsetOf;
using ::testing::IsSupersetOf;

bool HidesAllOf(const World& world, Vendor vendor) {
  return Detect(SimulatedHost(world.machine), {.only = vendor, .visible = true})
      .devices.empty();
}

// Each code with each GPU that it concerns, consequences included.
std::set<std::string> Findings(const std::vector<Diagnosis>& diagnoses) {
  std::set<std::string> findings;
  for (const Diagnosis& diagnosis : diagnoses) {
    if (diagnosis.gpus.empty()) findings.insert(diagnosis.code);
    for (const size_t gpu : diagnosis.gpus)
      findings.insert(Cat(diagnosis.code, " on GPU ", gpu));
    findings.merge(Findings(diagnosis.consequences));
  }
  return findings;
}

// Appends each choice that it makes to `description`.
World RandomWorld(uint32_t seed, std::string& description) {
  std::mt19937 random(seed);
  const auto pick = [&](std::initializer_list<const char*> items) {
    const char* item = items.begin()[random() % items.size()];
    Append(description, "'", item, "' ");
    return item;
  };
  MachineBuilder builder;
  for (size_t count = 1 + random() % 3; count > 0; --count) {
    builder.AddGpu(pick({"gfx1030", "gfx1032", "gfx1036", "gfx1100", "gfx1101",
                         "gfx1103", "gfx90a", "t4", "b580", "max1100"}));
  }
  if (pick({"ROCm 5", "ROCm 6", "ROCm 6"}) == std::string_view("ROCm 5"))
    builder.SetHipRuntime(HipRuntime::kHip5);
  for (size_t count = random() % 3; count > 0; --count) {
    const std::string name = pick(
        {"HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES",
         "ZE_AFFINITY_MASK", "HSA_OVERRIDE_GFX_VERSION",
         "HSA_OVERRIDE_GFX_VERSION", "HSA_OVERRIDE_GFX_VERSION_1"});
    builder.SetVariable(
        name, name.starts_with("HSA")
                  ? pick({"10.3.0", "11.0.0", "11.0.1", "gfx1030", "11.0", "x"})
                  : pick({"", "0", "1", "1,0", "0,7", "1,1", "0.0", "all"}));
  }
  World world(builder.Build());
  for (size_t count = random() % 3; count > 0; --count) {
    world.binaries.push_back(
        ProgramOf(AmdCode(pick({"gfx1030", "gfx1032", "gfx1100", "gfx1101"}))));
    world.binaries.back().name = Cat("file", count);
  }
  return world;
}

// What the machine has once the variables in a finding's evidence are gone, and
// once all are.
std::set<std::string> FindingsWithout(const Diagnosis& cause, World world) {
  for (const std::string& line : cause.evidence)
    world.machine.environment->erase(line.substr(0, line.find('=')));
  std::set<std::string> findings = Findings(world.Diagnoses());
  world.machine.environment->clear();
  findings.merge(Findings(world.Diagnoses()));
  return findings;
}

TEST(AdviceTest, NeverRaisesANewFinding) {
  std::set<std::string> followed;
  for (uint32_t seed = 0; seed < 400; ++seed) {
    std::string description;
    const World world = RandomWorld(seed, description);
    const std::vector<Diagnosis> before = world.Diagnoses();
    for (const Diagnosis& diagnosis : before) {
      std::set<std::string> allowed = Findings(before);
      // While no GPU is visible, the faults that lie behind that cannot show.
      if (diagnosis.vendor && HidesAllOf(world, *diagnosis.vendor))
        allowed.merge(FindingsWithout(diagnosis, world));
      const std::string_view fix = diagnosis.fix;
      const size_t other = std::min(fix.find("; or "), fix.size());
      for (const std::string_view way :
           {fix.substr(0, other), fix.substr(other)}) {
        if (way.empty()) continue;
        World after = world;
        after.Follow(way);
        EXPECT_THAT(Findings(after.Diagnoses()), IsSubsetOf(allowed))
            << description << "\n"
            << diagnosis.code << ": " << way;
        if (after.machine != world.machine) followed.insert(diagnosis.code);
      }
    }
  }
  EXPECT_THAT(followed,
              IsSupersetOf({"all-hidden", "integrated-first", "no-code-for-gpu",
                            "override-hits-other-gpu", "override-incompatible",
                            "override-malformed", "visibility-conflict",
                            "visibility-malformed"}));
}

}  // namespace
}  // namespace gputwin
