#include "src/capture/text/nvidia_topology.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/text/test_gpus.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kMatrix[] =
    "\tGPU0\tGPU1\tGPU2\tNIC0\tCPU Affinity\tNUMA Affinity\n"
    "GPU0\t X \tNV2\tSYS\tPIX\t0-3,8\t0\n"
    "GPU1\tNV2\t X \tSYS\tPIX\t0-3,8\t0\n"
    "GPU2\tSYS\tSYS\t X \tSYS\t4-7\t1\n";

TEST(NvidiaTopologyTest, GivesLinksAndAffinities) {
  const std::vector<Device> gpus =
      GpusIn(std::string(kMatrix) +
             "name, pci.bus_id\nTesla T4, 00000000:01:00.0\nTesla T4, "
             "00000000:02:00.0\nTesla T4, 00000000:03:00.0\n");
  ASSERT_EQ(gpus.size(), 3);
  EXPECT_THAT(LinkTypes(gpus[0]), ElementsAre("NV2", "SYS"));
  EXPECT_EQ(gpus[0].facts.Get(fact::kCpuAffinity), "0-3,8");
  EXPECT_EQ(gpus[2].facts.Get(fact::kNumaNode), 1);
}

TEST(NvidiaTopologyTest, AloneItCountsTheGpusAndSaysWhatIsMissing) {
  EXPECT_EQ(GpusIn(kMatrix).size(), 3);
  EXPECT_THAT(Read(kMatrix).gaps.front(), HasSubstr("NVLinks are not shown"));
}

TEST(NvidiaTopologyTest, ActiveLinksAreCountedWithTheirSpeed) {
  const Facts facts =
      GpusIn(
          "GPU 0: NVIDIA H200 (UUID: GPU-1)\n\t Link 0: 26.562 GB/s\n"
          "\t Link 1: <inactive>\n\t Link 2: 26.562 GB/s\n")
          .at(0)
          .facts;
  EXPECT_EQ(facts.Number("nvml.nvlinks"), 2);
  EXPECT_EQ(facts.Number("nvml.nvlink_mb_per_s"), 26562);
}

}  // namespace
}  // namespace gputwin
