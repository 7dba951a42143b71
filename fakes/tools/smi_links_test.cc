#include "fakes/tools/smi_links.h"

#include "fakes/tools/test_nvml.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(SmiLinksTest, ListHasEachGpuWithItsInstances) {
  const TestNvml nvml("h100", {.settings = {"mig=3g.40gb"}});
  const std::string list = SmiList(nvml.gpus);
  EXPECT_THAT(
      Split(list, "\n"),
      ElementsAre(StartsWith("GPU 0: NVIDIA H100 80GB HBM3 (UUID: GPU-"),
                  StartsWith("  MIG 3g.40gb     Device  0: (UUID: MIG-")));
}

TEST(SmiLinksTest, NvlinksHaveTheirSpeeds) {
  EXPECT_THAT(SmiNvlinks(TestNvml("h100").gpus),
              EndsWith("\t Link 17: 26.562 GB/s\n"));
  EXPECT_THAT(SmiNvlinks(TestNvml("a100").gpus),
              EndsWith("\t Link 11: 25 GB/s\n"));
  EXPECT_THAT(SmiNvlinks(TestNvml("t4").gpus),
              EndsWith(")\nDevice does not have or support Nvlink\n"));
}

TEST(SmiLinksTest, MatrixHasNvlinksOrElseThePathOverPcie) {
  EXPECT_THAT(SmiTopology(TestNvml("h100:2+t4").gpus),
              HasSubstr("\nGPU1\tNV18\t X \tNODE\t0-63\t0\t\tN/A\n"));
}

}  // namespace
}  // namespace gputwin
