#include "src/inventory/difference.h"

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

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

MachineSummary WithGpu(std::optional<uint64_t> memory, const char* uuid) {
  Device gpu;
  gpu.facts.Set(fact::kMemoryBytes, memory);
  gpu.facts.Set(fact::kUuid, uuid);
  return {.inventory = {.devices = {gpu}}};
}

TEST(CompareTest, GpusWithOtherUuidsAreStillCompared) {
  EXPECT_THAT(Compare(WithGpu(8, "GPU-1"), WithGpu(16, "GPU-2")).differences,
              ElementsAre(Difference{"GPU 0 memory_bytes", "8", "16"}));
}

TEST(CompareTest, GapIsNoDifference) {
  MachineSummary whole = WithGpu(8, "GPU-1");
  whole.variables = Variables{{"HSA_XNACK", "1"}};
  const Comparison comparison = Compare(whole, WithGpu(std::nullopt, "GPU-1"));
  EXPECT_THAT(comparison.differences, IsEmpty());
  EXPECT_THAT(comparison.not_compared,
              ElementsAre("memory_bytes", "variables"));
}

}  // namespace
}  // namespace gputwin
