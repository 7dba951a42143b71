// Follows the doctor's advice to the letter, on machines with several GPUs,
// variables and files. It must never raise a new finding.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "src/base/text.h"
#include "src/doctor/doctor.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

struct Situation {
  void AddFile(std::string_view target) {
    files.push_back({Cat("file", files.size()), {{}}});
    AddCode(files.back(), target);
  }

  static void AddCode(Binary& file, std::string_view target) {
    file.units[0].images.push_back(
        {target.starts_with("sm_")
             ? Code{Code::Kind::kCubin, Vendor::kNvidia, std::string(target)}
             : Code{Code::Kind::kCodeObject, Vendor::kAmd, std::string(target),
                    5}});
  }

  // Carries out each export, unset and build that one way to a fix names.
  void Follow(std::string_view advice) {
    std::string_view verb;
    for (const std::string_view word : Split(advice, " ;")) {
      const size_t equals = word.find('=');
      const std::string_view value = word.substr(equals + 1);
      if (word == "export" || word == "unset" || word == "build") {
        verb = word;
      } else if (verb == "export" && equals != word.npos) {
        (*machine.environment)[std::string(word.substr(0, equals))] =
            value.substr(0, value.find_last_not_of(',') + 1);
      } else if (verb == "unset") {
        machine.environment->erase(std::string(word.substr(0, word.find(','))));
      } else if (word.starts_with("--offload-arch=") ||
                 word.starts_with("-arch=") ||
                 (verb == "build" && word.starts_with("gfx"))) {
        for (Binary& file : files) AddCode(file, value);
      }
    }
  }

  std::vector<Diagnosis> Diagnoses() const {
    const SimulatedHost host(machine);
    return Diagnose(host, Survey(host), files);
  }

  bool HidesAllOf(Vendor vendor) const {
    return Detect(SimulatedHost(machine), {.only = vendor, .visible = true})
        .devices.empty();
  }

  Snapshot machine;
  std::vector<Binary> files;
  std::string description;
};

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

Situation RandomSituation(uint32_t seed) {
  std::mt19937 random(seed);
  Situation situation;
  const auto pick = [&](std::initializer_list<const char*> items) {
    const char* item = items.begin()[random() % items.size()];
    Append(situation.description, "'", item, "' ");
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
  situation.machine = builder.Build();
  for (size_t count = random() % 3; count > 0; --count)
    situation.AddFile(pick({"gfx1030", "gfx1032", "gfx1100", "gfx1101"}));
  return situation;
}

// What the machine has once the variables in a finding's evidence are gone, and
// once all are.
std::set<std::string> FindingsWithout(const Diagnosis& cause,
                                      Situation situation) {
  for (const std::string& line : cause.evidence)
    situation.machine.environment->erase(line.substr(0, line.find('=')));
  std::set<std::string> findings = Findings(situation.Diagnoses());
  situation.machine.environment->clear();
  findings.merge(Findings(situation.Diagnoses()));
  return findings;
}

TEST(AdviceTest, NeverRaisesANewFinding) {
  std::set<std::string> followed;
  for (uint32_t seed = 0; seed < 400; ++seed) {
    const Situation situation = RandomSituation(seed);
    const std::vector<Diagnosis> before = situation.Diagnoses();
    for (const Diagnosis& diagnosis : before) {
      std::set<std::string> allowed = Findings(before);
      // While no GPU is visible, the faults that lie behind that cannot show.
      if (diagnosis.vendor && situation.HidesAllOf(*diagnosis.vendor))
        allowed.merge(FindingsWithout(diagnosis, situation));
      const std::string_view fix = diagnosis.fix;
      const size_t other = std::min(fix.find("; or "), fix.size());
      for (const std::string_view way :
           {fix.substr(0, other), fix.substr(other)}) {
        if (way.empty()) continue;
        Situation after = situation;
        after.Follow(way);
        EXPECT_THAT(Findings(after.Diagnoses()), testing::IsSubsetOf(allowed))
            << situation.description << "\n"
            << diagnosis.code << ": " << way;
        if (after.machine != situation.machine) followed.insert(diagnosis.code);
      }
    }
  }
  EXPECT_THAT(followed, testing::IsSupersetOf(
                            {"all-hidden", "integrated-first",
                             "no-code-for-gpu", "override-hits-other-gpu",
                             "override-incompatible", "override-malformed",
                             "visibility-conflict", "visibility-malformed"}));
}

std::string FixOf(const MachineBuilder& builder, std::string_view target) {
  Situation situation{builder.Build()};
  situation.AddFile(target);
  return situation.Diagnoses().at(0).fix;
}

TEST(AdviceTest, OverrideNamesOneGpuWhereAnotherDiffers) {
  MachineBuilder two = MachineBuilder().AddGpu("gfx1032").AddGpu("gfx90a");
  EXPECT_THAT(FixOf(two, "gfx1030"),
              HasSubstr("export HSA_OVERRIDE_GFX_VERSION_1=10.3.0"));
  EXPECT_THAT(FixOf(two.SetHipRuntime(HipRuntime::kHip5), "gfx1030"),
              Not(HasSubstr("HSA_OVERRIDE")));
}

TEST(AdviceTest, Gfx1101RunsGfx1100sCodeButNotTheReverse) {
  EXPECT_THAT(FixOf(MachineBuilder().AddGpu("gfx1101"), "gfx1100"),
              HasSubstr("export HSA_OVERRIDE_GFX_VERSION=11.0.0"));
  EXPECT_THAT(FixOf(MachineBuilder().AddGpu("gfx1100"), "gfx1101"),
              Not(HasSubstr("HSA_OVERRIDE")));
}

TEST(AdviceTest, NoKernelModuleIsOfferedThatLosesAnotherGpu) {
  Situation situation{MachineBuilder().AddGpu("v100").AddGpu("b200").Build()};
  situation.machine.files["/proc/driver/nvidia/version"].content =
      "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  580.95.05";
  situation.machine.libraries["cuda"].listing.devices.pop_back();
  EXPECT_THAT(situation.Diagnoses().at(0).fix,
              HasSubstr("no module serves both"));
}

TEST(AdviceTest, HipIsNotLeftToObeyCudasVariable) {
  MachineBuilder builder = MachineBuilder().AddGpu("mi210", {.count = 4});
  for (const char* runtime : {"ROCR", "HIP", "CUDA"})
    builder.SetVariable(Cat(runtime, "_VISIBLE_DEVICES"), "2,3");
  Situation situation{builder.Build()};
  situation.Follow(situation.Diagnoses().at(0).fix);
  EXPECT_THAT(Findings(situation.Diagnoses()), testing::IsEmpty());
}

}  // namespace
}  // namespace gputwin
