#include <set>
#include <string>
#include <vector>

#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/machine_test.h"
#include "fakes/matchers.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/inventory/inventory.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Not;

std::vector<std::string_view> States(const MachineBuilder& builder) {
  std::vector<std::string_view> states;
  for (const Device& gpu : Survey(SimulatedHost(builder.Build())).devices)
    states.push_back(StateOf(gpu));
  return states;
}

TEST(SurveyTest, HiddenGpusAreListedAsHidden) {
  EXPECT_THAT(
      States(MachineBuilder()
                 .AddGpu("mi210", {.count = 2})
                 .AddGpu("h100", {.count = 2})
                 .AddGpu("b580", {.count = 2})
                 .SetVariable("HIP_VISIBLE_DEVICES", "1")
                 .SetVariable("CUDA_VISIBLE_DEVICES", "0")
                 .SetVariable("ZE_AFFINITY_MASK", "1")),
      ElementsAre("hidden", "usable", "usable", "hidden", "hidden", "usable"));
}

TEST(SurveyTest, InstalledUsableAndUnusableDiffer) {
  EXPECT_THAT(States(MachineBuilder()
                         .AddGpu("mi210", {.denied_by_cgroup = true})
                         .AddGpu("mi210")
                         .AddGpu("a770")
                         .WithoutLibrary("level_zero")),
              ElementsAre("usable", "unusable", "installed"));
}

TEST(SurveyTest, DisagreementIsAFinding) {
  Snapshot machine = MachineBuilder().AddGpu("h100").Build();
  machine.libraries["nvml"]
      .listing.devices[0]["nvmlDeviceGetCudaComputeCapability"]
      .number = 800;
  const Inventory inventory = Survey(SimulatedHost(machine));
  EXPECT_THAT(inventory.devices, ElementsAre(HasTarget("sm_90")));
  EXPECT_THAT(
      inventory.findings,
      Contains(
          AllOf(HasCode("sources-disagree"),
                testing::Field(&Finding::message,
                               "target is sm_90 by cuda and sm_80 by nvml"))));
}

TEST(SurveyTest, PartitionsShareTheirCardButNoUid) {
  const Inventory inventory = Survey(SimulatedHost(
      MachineBuilder().AddGpu("mi300x", {.partitions = 2}).Build()));
  const auto is_partition = [](int number) {
    return AllOf(HasFact(fact::kPartition, number),
                 HasFact(fact::kComputeUnits, 152),
                 HasFact(fact::kKernelDriver, "amdgpu"),
                 HasFact(fact::kUid, "AMDGPU-GPU-9e3779b97f4a7c15-" +
                                         std::to_string(number)));
  };
  EXPECT_THAT(inventory.devices, ElementsAre(is_partition(0), is_partition(1)));
}

TEST(SurveyTest, MigInstanceAndItsGpuAreOneWithoutAnAddress) {
  for (const char* fault : {"call-fails:cuDeviceGetPCIBusId",
                            "call-fails:nvmlDeviceGetPciInfo_v3"}) {
    Snapshot machine = MachineBuilder().AddGpu("a100", {.mig = true}).Build();
    ASSERT_EQ(ApplyFault(fault, machine), absl::OkStatus());
    EXPECT_THAT(Survey(SimulatedHost(machine)).devices,
                ElementsAre(HasTarget("sm_80")))
        << fault;
  }
}

TEST(SurveyTest, OverrideChangesOnlyTheNameThatAProgramSees) {
  const SimulatedHost host(
      MachineBuilder()
          .AddGpu("gfx1032")
          .SetVariable("HSA_OVERRIDE_GFX_VERSION", "10.3.0")
          .Build());
  EXPECT_THAT(Survey(host).devices,
              ElementsAre(AllOf(HasTarget("gfx1032"),
                                HasFact(fact::kVisibleTarget, "gfx1030"),
                                HasFact(fact::kVisibleIndex, 0))));
}

TEST(StrictProcessorTest, EachRuntimeGivesItsFullName) {
  const SimulatedHost host(MachineBuilder().AddGpu("gfx1250-strict").Build());
  const Inventory inventory = Survey(host);
  for (const char* runtime : {"hip", "hsa"}) {
    const std::vector<Device>& gpus = inventory.Source(runtime)->devices;
    ASSERT_EQ(gpus.size(), 1) << runtime;
    EXPECT_EQ(gpus[0].TargetWithFeatures(), "gfx1250-strict:sramecc+")
        << runtime;
  }
}

TEST(StrictProcessorTest, TheRuntimesNameRefinesTheKernels) {
  const Inventory inventory =
      Survey(SimulatedHost(MachineBuilder().AddGpu("gfx1250-strict").Build()));
  ASSERT_EQ(inventory.devices.size(), 1);
  EXPECT_EQ(inventory.devices[0].target(), "gfx1250-strict");
  for (const Finding& finding : inventory.findings)
    EXPECT_NE(finding.code, "sources-disagree");
}

using EveryMachineTest = MachineTest;
GPUTWIN_ON_ALL_MACHINES(EveryMachineTest);

TEST_P(EveryMachineTest, AllViewsAgree) {
  const Inventory survey = Survey(host());
  EXPECT_THAT(survey.findings, Not(Contains(HasCode("sources-disagree"))));
  std::set<std::string> uids;
  for (const Device& gpu : survey.devices) {
    EXPECT_EQ(StateOf(gpu), "usable");
    EXPECT_EQ(gpu.facts.Find("target")->basis, Basis::kModelled);
    uids.insert(*gpu.facts.Get(fact::kUid));
  }
  EXPECT_EQ(uids.size(), Detect(host()).devices.size());
}

TEST_P(EveryMachineTest, NoFactClaimsToBeRead) {
  for (const Inventory& inventory :
       {Survey(host()), Detect(host(), {.visible = true, .features = true})}) {
    for (const Device& gpu : inventory.devices) {
      for (const auto& [name, fact] : gpu.facts.all())
        EXPECT_NE(fact.basis, Basis::kRead) << name;
    }
  }
}

}  // namespace
}  // namespace gputwin
