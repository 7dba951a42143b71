#include "src/inventory/inventory.h"

#include <set>

#include "fakes/built_in.h"
#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/machine_test.h"
#include "fakes/matchers.h"
#include "src/base/text.h"
#include "src/inventory/difference.h"
#include "src/inventory/program_view.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Not;

// Such as "gfx90a by kfd".
std::vector<std::string> Listed(const Inventory& inventory) {
  std::vector<std::string> lines;
  lines.reserve(inventory.devices.size());
  for (const Device& gpu : inventory.devices)
    lines.push_back(gpu.target() + " by " + gpu.facts.Find("target")->source);
  return lines;
}

std::vector<std::string> Detected(const MachineBuilder& builder,
                                  const DetectOptions& options = {}) {
  return Listed(Detect(SimulatedHost(builder.Build()), options));
}

std::vector<std::string_view> States(const MachineBuilder& builder) {
  std::vector<std::string_view> states;
  for (const Device& gpu : Survey(SimulatedHost(builder.Build())).devices)
    states.push_back(StateOf(gpu));
  return states;
}

TEST(DetectTest, VendorsComeInTheirOrder) {
  EXPECT_THAT(
      Detected(MachineBuilder().AddGpu("b580").AddGpu("t4").AddGpu("mi210")),
      ElementsAre("gfx90a by kfd", "sm_75 by nvml", "bmg_g21 by level_zero"));
}

TEST(DetectTest, WithoutKfdAmdIsAskedThroughHipThenHsa) {
  MachineBuilder wsl =
      MachineBuilder().AddGpu("rx7900xtx").SetSystem(System::kWsl);
  EXPECT_THAT(Detected(wsl), ElementsAre("gfx1100 by hip"));
  EXPECT_THAT(Detected(wsl.WithoutLibrary("hip")),
              ElementsAre("gfx1100 by hsa"));
}

TEST(DetectTest, NvmlSpeaksForCudaOnlyWhereItMustAgree) {
  const MachineBuilder twins = MachineBuilder().AddGpu("h100", {.count = 2});
  EXPECT_THAT(
      Detected(MachineBuilder(twins).SetVariable("CUDA_VISIBLE_DEVICES", "1")),
      ElementsAre("sm_90 by nvml"));
  EXPECT_THAT(Detected(MachineBuilder(twins).SetVariable("CUDA_VISIBLE_DEVICES",
                                                         "1,x")),
              ElementsAre("sm_90 by cuda"));
  EXPECT_THAT(
      Detected(MachineBuilder(twins).SetVariable("CUDA_VISIBLE_DEVICES", "")),
      IsEmpty());
  EXPECT_THAT(
      Detected(MachineBuilder(twins).SetVariable("CUDA_DEVICE_ORDER", "junk")),
      IsEmpty());
  EXPECT_THAT(Detected(MachineBuilder().AddGpu("a100", {.mig = true})),
              ElementsAre("sm_80 by cuda"));
  MachineBuilder unlike = MachineBuilder().AddGpu("t4").AddGpu("h100");
  EXPECT_THAT(Detected(unlike), ElementsAre("sm_90 by cuda", "sm_75 by cuda"));
  EXPECT_THAT(Detected(unlike.SetVariable("CUDA_DEVICE_ORDER", "PCI_BUS_ID")),
              ElementsAre("sm_75 by cuda", "sm_90 by cuda"));
}

TEST(DetectTest, LibraryThatHangsLeavesTheAnswerToTheNext) {
  const auto after = [](const char* fault, const char* name) {
    Snapshot machine = *BuiltInMachine(name);
    EXPECT_EQ(ApplyFault(fault, machine), absl::OkStatus());
    return Listed(Detect(SimulatedHost(machine)));
  };
  EXPECT_THAT(after("call-hangs:nvmlInit_v2", "h100"),
              ElementsAre("sm_90 by cuda"));
  EXPECT_THAT(after("call-hangs:nvmlDeviceGetName", "h100"),
              ElementsAre("sm_90 by cuda"));
  EXPECT_THAT(after("call-hangs:hipGetDeviceCount", "wsl-rx7900xtx"),
              ElementsAre("gfx1100 by hsa"));
}

// Each count is what driver 580 gave on a machine with one H200.
TEST(DetectTest, CudaVariableIsReadAsTheRealDriverReadsIt) {
  const MachineBuilder one = MachineBuilder().AddGpu("h200");
  const std::string uuid =
      *Detect(SimulatedHost(one.Build())).devices.at(0).facts.Get(fact::kUuid);
  const auto count = [&](const std::string& value) {
    return Detected(
               MachineBuilder(one).SetVariable("CUDA_VISIBLE_DEVICES", value))
        .size();
  };
  for (const std::string& value :
       std::vector<std::string>{"0",
                                "0,1",
                                "0,x",
                                "0,",
                                "0,,0",
                                " 0",
                                "0 ",
                                "00",
                                "0x1",
                                "+0",
                                "-0",
                                "0.5",
                                "0;1",
                                "0,-1,0",
                                "4294967296",
                                uuid,
                                uuid.substr(0, 5),
                                uuid + ",0",
                                "0," + uuid,
                                uuid + "x",
                                "MIG" + uuid.substr(3)}) {
    EXPECT_EQ(count(value), 1) << value;
  }
  for (const std::string& value : std::vector<std::string>{
           "", "1", "-1", "0,0", "1,0", ",0", "0 ,0", "all", "GPU-", "GPU",
           Cat(uuid, ",", uuid), " " + uuid, uuid.substr(4),
           "gpu" + uuid.substr(3), "NoDevFiles"}) {
    EXPECT_EQ(count(value), 0) << value;
  }
}

TEST(DetectTest, KfdIsUnfilteredUnlessVisibleIsAsked) {
  const MachineBuilder machine =
      MachineBuilder()
          .AddGpu("gfx90a")
          .AddGpu("gfx1030")
          .AddGpu("gfx1032")
          .SetVariable("ROCR_VISIBLE_DEVICES", "2,0")
          .SetVariable("HSA_OVERRIDE_GFX_VERSION_3", "10.3.0");
  EXPECT_THAT(Detected(machine),
              ElementsAre("gfx90a by kfd", "gfx1030 by kfd", "gfx1032 by kfd"));
  EXPECT_THAT(
      Detected(machine, {.visible = true}),
      ElementsAre("gfx1030 by HSA_OVERRIDE_GFX_VERSION", "gfx90a by kfd"));
  EXPECT_THAT(Detected(machine, {.source = FindBackend("hip")}),
              ElementsAre("gfx1030 by hip", "gfx90a by hip"));
  EXPECT_THAT(Detected(machine, {.source = FindBackend("hsa")}),
              ElementsAre("gfx1030 by hsa", "gfx90a by hsa"));
}

TEST(DetectTest, XnackComesFromTheRuntimeAndIsOtherwiseUnknown) {
  MachineBuilder machine =
      MachineBuilder().AddGpu("mi210").SetVariable("HSA_XNACK", "1");
  const auto features = [&] {
    return Detect(SimulatedHost(machine.Build()), {.features = true})
        .devices.at(0)
        .TargetWithFeatures();
  };
  EXPECT_EQ(features(), "gfx90a:sramecc+:xnack+");
  machine.WithoutLibrary("hsa");
  EXPECT_EQ(features(), "gfx90a:sramecc+:xnack+");
  machine.WithoutLibrary("hip");
  EXPECT_EQ(features(), "gfx90a:sramecc+");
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

TEST(EnumeratorViewTest, UnknownPciIdSendsItToTheRuntime) {
  Snapshot machine =
      MachineBuilder().AddGpu("rx6600").AddGpu("gfx1153").Build();
  ASSERT_TRUE(
      ApplyFault("file-missing:/sys/devices/virtual/kfd", machine).ok());
  EXPECT_THAT(Listed(EnumeratorView(SimulatedHost(machine), kDefaultTimeout)),
              ElementsAre("gfx1032 by hsa", "gfx1153 by hsa"));
  machine.libraries.clear();
  const Inventory without_runtime =
      EnumeratorView(SimulatedHost(machine), kDefaultTimeout);
  EXPECT_THAT(without_runtime.devices,
              ElementsAre(HasTarget("gfx1032"), HasTarget("")));
  EXPECT_THAT(without_runtime.findings, Contains(HasCode("pci-gpu-unnamed")));
}

TEST(CompareTest, NamesDevicesLibrariesAndVariables) {
  const auto summary = [](const MachineBuilder& builder) {
    return Summarise(SimulatedHost(builder.Build()), kDefaultTimeout);
  };
  const MachineBuilder one = MachineBuilder().AddGpu("h100");
  EXPECT_THAT(Compare(summary(one), summary(one)).differences, IsEmpty());
  EXPECT_THAT(
      Compare(summary(one), summary(MachineBuilder(one)
                                        .AddGpu("h100")
                                        .WithoutLibrary("nvml")
                                        .SetVariable("CUDA_HOME", "/x")))
          .differences,
      ElementsAre(Difference{"GPU 1", "none", "sm_90 at 0000:04:00.0"},
                  Difference{"library nvml", "works", "absent"},
                  Difference{"variable CUDA_HOME", "unset", "\"/x\""}));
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

}  // namespace
}  // namespace gputwin
