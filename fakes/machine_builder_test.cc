#include "fakes/machine_builder.h"

#include <gtest/gtest.h>

namespace gputwin {
namespace {

TEST(MachineBuilderTest, RemovesALibrary) {
  MachineBuilder builder = MachineBuilder().AddGpu("t4");
  EXPECT_TRUE(builder.Build().libraries.contains("nvml"));
  EXPECT_FALSE(
      builder.WithoutLibrary("nvml").Build().libraries.contains("nvml"));
}

TEST(MachineBuilderDeathTest, RejectsUnknownNames) {
  EXPECT_DEATH(MachineBuilder().WithoutLibrary("nvlm").Build(),
               "nvlm.*expected");
  EXPECT_DEATH(MachineBuilder().AddGpu("h101").Build(),
               "h101.*no such product");
}

TEST(MachineBuilderDeathTest, RejectsOptionsThatWouldChangeNothing) {
  const auto build = [](const char* name, const GpuOptions& options) {
    MachineBuilder().AddGpu(name, options).Build();
  };
  EXPECT_DEATH(build("mi210", {.mig = true}), "for NVIDIA's");
  EXPECT_DEATH(build("h100", {.partitions = 2}), "for AMD's");
  EXPECT_DEATH(build("t4", {.denied_by_cgroup = true}), "render node");
  EXPECT_DEATH(build("t4", {.count = -1}), "negative");
}

}  // namespace
}  // namespace gputwin
