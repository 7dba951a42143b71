#include "src/report/rocminfo.h"

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/inventory/program_view.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string TextOf(const MachineBuilder& machine, bool packed) {
  return Rocminfo(
             HsaView(SimulatedHost(machine.Build()), kDefaultTimeout, packed),
             absl::OkStatus(), false)
      .text;
}

TEST(RocminfoTest, PackedAgentsPrintAsTheirFactsDo) {
  const MachineBuilder machine =
      MachineBuilder().AddGpu("mi300x").AddGpu("radeon780m");
  EXPECT_THAT(
      TextOf(machine, true),
      HasSubstr("\n      Name:                    amdgcn-amd-amdhsa--gfx1103"));
  EXPECT_EQ(TextOf(machine, true), TextOf(machine, false));
}

TEST(RocminfoTest, WhatKfdDoesNotTellIsUnknown) {
  const std::string text =
      TextOf(MachineBuilder().AddGpu("mi210").WithoutLibrary("hsa"), true);
  EXPECT_THAT(text, HasSubstr("Compute Unit:            104 "));
  EXPECT_THAT(text, HasSubstr("Max Queue Number:        Unknown "));
  EXPECT_THAT(text, Not(HasSubstr("Runtime Ext Version")));
}

}  // namespace
}  // namespace gputwin
