#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/text/test_gpus.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

constexpr char kGpu[] = R"(
Device 0: "Some GPU"
  CUDA Driver Version / Runtime Version          12.4 / 11.8
  CUDA Capability Major/Minor version number:    8.9
  Total amount of global memory:                 2 MBytes (2097152 bytes)
  (058) Multiprocessors, (128) CUDA Cores/MP:    7424 CUDA Cores
  Max dimension size of a thread block (x,y,z): (1024, 512, 64)
  Integrated GPU sharing Host Memory:            Yes
  Device PCI Domain ID / Bus ID / location ID:   0 / 129 / 0
)";

TEST(DeviceQueryTest, BecomesCudasAnswers) {
  const std::string text =
      std::string("Detected 1 CUDA Capable device(s)") + kGpu;
  const Device gpu = GpusIn(text).at(0);
  EXPECT_EQ(gpu.Label(), "sm_89 at 0000:81:00.0");
  EXPECT_EQ(gpu.facts.Get(fact::kMemoryBytes), 2097152);
  EXPECT_EQ(gpu.facts.Get(fact::kComputeUnits), 58);
  EXPECT_EQ(gpu.facts.Get(fact::kIntegrated), true);
  EXPECT_EQ(gpu.facts.Number("cuda.max_block_dim.1"), 512);
  EXPECT_EQ(Read(text)
                .libraries.at("cuda")
                .listing.answers.at("cuDriverGetVersion")
                .number,
            12040);
  EXPECT_TRUE(Read(text).gaps.empty());
}

TEST(DeviceQueryTest, FewerGpusThanItCountsAreAGap) {
  EXPECT_THAT(
      Read(std::string("Detected 2 CUDA Capable device(s)") + kGpu).gaps.at(0),
      HasSubstr("not whole"));
}

}  // namespace
}  // namespace gputwin
