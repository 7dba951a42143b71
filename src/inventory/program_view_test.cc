#include "src/inventory/program_view.h"

#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/matchers.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/inventory/test_devices.h"

namespace gputwin {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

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

TEST(EnumeratorViewTest, ObeysTheOverrideAndNoOtherVariable) {
  const SimulatedHost host(
      MachineBuilder()
          .AddGpu("rx6600")
          .SetVariable("ROCR_VISIBLE_DEVICES", "")
          .SetVariable("HSA_OVERRIDE_GFX_VERSION", "10.3.0")
          .Build());
  EXPECT_THAT(EnumeratorView(host, kDefaultTimeout).devices,
              ElementsAre(HasTarget("gfx1030")));
}

TEST(HsaViewTest, KfdStandsInForAMissingRuntime) {
  MachineBuilder machine =
      MachineBuilder().AddGpu("mi210").AddGpu("rx6600").SetVariable(
          "ROCR_VISIBLE_DEVICES", "1");
  EXPECT_THAT(Listed(HsaView(SimulatedHost(machine.Build()), kDefaultTimeout)),
              ElementsAre("gfx1032 by hsa"));
  machine.WithoutLibrary("hsa");
  EXPECT_THAT(Listed(HsaView(SimulatedHost(machine.Build()), kDefaultTimeout)),
              ElementsAre("gfx1032 by kfd"));
}

}  // namespace
}  // namespace gputwin
