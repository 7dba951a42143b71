#include "src/check/machine_profile.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

MachineProfile ProfileOf(const MachineBuilder& builder) {
  const SimulatedHost host(builder.Build());
  return ProfileOfMachine(host, Survey(host));
}

TEST(ProfileOfMachineTest, GroupsEqualGpus) {
  const MachineProfile machine = ProfileOf(
      MachineBuilder().AddGpu("gfx1100").AddGpu("gfx1030").AddGpu("gfx1100"));
  EXPECT_THAT(machine.groups,
              ElementsAre(Field(&GpuGroup::positions, ElementsAre(0, 2)),
                          Field(&GpuGroup::positions, ElementsAre(1))));
}

TEST(ProfileOfMachineTest, HiddenGpuLeavesOnlyItsVendor) {
  const MachineProfile machine = ProfileOf(
      MachineBuilder().AddGpu("t4").SetVariable("CUDA_VISIBLE_DEVICES", ""));
  EXPECT_THAT(machine.groups, IsEmpty());
  EXPECT_THAT(machine.vendors, ElementsAre(Vendor::kNvidia));
}

TEST(ProfileOfMachineTest, OverrideRenamesAGpu) {
  const MachineProfile machine =
      ProfileOf(MachineBuilder().AddGpu("gfx1032").SetVariable(
          "HSA_OVERRIDE_GFX_VERSION", "10.3.0"));
  EXPECT_EQ(machine.groups.at(0).gpu.target, "gfx1030");
  EXPECT_EQ(machine.groups.at(0).renamed_from, "gfx1032");
}

TEST(ProfileOfMachineTest, KnowsTheRuntimesVersions) {
  const MachineProfile machine =
      ProfileOf(MachineBuilder().AddGpu("gfx90a").AddGpu("t4").SetHipRuntime(
          HipRuntime::kHip5));
  EXPECT_EQ(machine.hip_version, "5.7.0");
  EXPECT_EQ(machine.groups.at(0).gpu.cuda_driver_version, std::nullopt);
  EXPECT_EQ(machine.groups.at(1).gpu.cuda_driver_version, 13000);
}

}  // namespace
}  // namespace gputwin
