#include "src/doctor/override_advice.h"

#include <gtest/gtest.h>

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "src/check/test_binaries.h"

namespace gputwin::doctor {
namespace {

std::string CommandFor(const MachineBuilder& builder, const char* target) {
  const SimulatedHost host(builder.Build());
  const Inventory inventory = Survey(host);
  const Binary binary = ProgramOf(AmdCode(target));
  return CommandToRunByOverride(Examination(host, inventory, {&binary, 1}),
                                binary, inventory.devices.at(0));
}

TEST(OverrideAdviceTest, RenamesAllGpusWhereThatSuitsThem) {
  EXPECT_EQ(CommandFor(MachineBuilder().AddGpu("gfx1101"), "gfx1100"),
            "export HSA_OVERRIDE_GFX_VERSION=11.0.0");
}

TEST(OverrideAdviceTest, RenamesOneGpuWhereAnotherDiffers) {
  MachineBuilder two = MachineBuilder().AddGpu("gfx1032").AddGpu("gfx90a");
  EXPECT_EQ(CommandFor(two, "gfx1030"),
            "export HSA_OVERRIDE_GFX_VERSION_1=10.3.0");
  EXPECT_EQ(CommandFor(two.SetHipRuntime(HipRuntime::kHip5), "gfx1030"), "");
}

TEST(OverrideAdviceTest, NoneIsOfferedForCodeThatTheGpuCannotRun) {
  EXPECT_EQ(CommandFor(MachineBuilder().AddGpu("gfx1100"), "gfx1030"), "");
  EXPECT_EQ(CommandFor(MachineBuilder().AddGpu("gfx1100"), "gfx1101"), "");
}

TEST(OverrideAdviceTest, NoneIsOfferedOnWindows) {
  EXPECT_EQ(
      CommandFor(MachineBuilder().AddGpu("gfx1101").SetSystem(System::kWindows),
                 "gfx1100"),
      "");
}

}  // namespace
}  // namespace gputwin::doctor
