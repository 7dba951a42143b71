// The runtimes' name for a first-revision gfx1250 survives detection.

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "gtest/gtest.h"
#include "src/inventory/inventory.h"

namespace gputwin {
namespace {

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

}  // namespace
}  // namespace gputwin
