#include "src/target/nvidia.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(NvidiaTest, TargetNamesRoundTrip) {
  for (const char* name : {"sm_80", "sm_90a", "compute_100f", "sm_990"}) {
    EXPECT_EQ(ParseNvidiaTarget(name)->ToString(), name);
  }
  for (const char* bad : {"", "sm_", "sm_8", "sm_080", "sm_+80", "sm_90af",
                          "sm_1000", "80", "compute_sm_80"}) {
    EXPECT_FALSE(ParseNvidiaTarget(bad).ok()) << bad;
  }
}

TEST(NvidiaTest, PtxVersionsNeedTheirCudaRelease) {
  EXPECT_EQ(CudaVersionForPtx({8, 4}), 12040);
  EXPECT_EQ(CudaVersionForPtx({9, 0}), 13000);
  EXPECT_EQ(CudaVersionForPtx({9, 2}), 13020);
  EXPECT_EQ(CudaVersionForPtx({42, 0}), std::nullopt);
  EXPECT_EQ(CudaVersionName(12040), "12.4");
}

}  // namespace
}  // namespace gputwin
