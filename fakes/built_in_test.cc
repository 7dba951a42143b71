#include "fakes/built_in.h"

#include <map>
#include <string>

#include "fakes/machine_builder.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(BuiltInTest, CountIsThatOfTheLastProduct) {
  EXPECT_EQ(BuiltInMachine("Mixed:2").value(), MachineBuilder()
                                                   .AddGpu("rx7900xtx")
                                                   .AddGpu("rtx4090")
                                                   .AddGpu("b580", {.count = 2})
                                                   .Build());
}

TEST(BuiltInTest, UnknownNameIsNotFound) {
  EXPECT_EQ(BuiltInMachine("h1000:2").status(),
            absl::NotFoundError("there is no built-in machine \"h1000:2\""));
}

TEST(BuiltInTest, CountIsLimitedByTheGpusThatItGives) {
  EXPECT_EQ(BuiltInMachine("t4:0").status(),
            absl::InvalidArgumentError(
                "t4:0: expected a count of GPUs from 1 to 1024"));
  EXPECT_EQ(BuiltInMachine("mi300x-cpx:129").status(),
            absl::InvalidArgumentError(
                "mi300x-cpx:129: expected a count of GPUs from 1 to 128"));
  EXPECT_EQ(
      BuiltInMachine("no-gpu:1").status(),
      absl::InvalidArgumentError("no-gpu:1: this machine takes no count"));
}

TEST(BuiltInTest, SummaryGivesTheTargets) {
  std::map<std::string, std::string> targets;
  for (const BuiltInSummary& machine : BuiltInMachines())
    targets[machine.name] = machine.targets;
  EXPECT_EQ(targets["mi300x-cpx"], "gfx942*8");
  EXPECT_EQ(targets["mixed"], "gfx1100 sm_89 bmg_g21");
  EXPECT_EQ(targets["no-gpu"], "-");
}

}  // namespace
}  // namespace gputwin
