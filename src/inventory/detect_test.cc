#include <string>
#include <vector>

#include "fakes/built_in.h"
#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/base/text.h"
#include "src/inventory/inventory.h"
#include "src/inventory/test_devices.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<std::string> Detected(const MachineBuilder& builder,
                                  const DetectOptions& options = {}) {
  return Listed(Detect(SimulatedHost(builder.Build()), options));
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

}  // namespace
}  // namespace gputwin
