#include "src/device/device.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(DeviceTest, LabelSaysWhatIsKnown) {
  Device gpu{Vendor::kNvidia};
  EXPECT_EQ(gpu.Label(), "NVIDIA GPU");
  gpu.facts.Set(fact::kTarget, "sm_90");
  EXPECT_EQ(gpu.Label(), "sm_90");
  gpu.facts.Set(fact::kPciAddress, "0000:03:00.0");
  EXPECT_EQ(gpu.Describe(), "the sm_90 at 0000:03:00.0");
}

TEST(DeviceTest, TargetHasOnlyTheFeaturesThatAreKnown) {
  Device gpu{Vendor::kAmd};
  gpu.facts.Set(fact::kTarget, "gfx90a");
  gpu.facts.Set(fact::kXnack, false);
  EXPECT_EQ(gpu.TargetWithFeatures(), "gfx90a:xnack-");
  gpu.facts.Set(fact::kSramecc, true);
  EXPECT_EQ(gpu.TargetWithFeatures(), "gfx90a:sramecc+:xnack-");
}

TEST(ProbeResultTest, NamesAGpuOnlyWithATarget) {
  ProbeResult result{.devices = {Device(), Device()}};
  EXPECT_FALSE(result.NamesGpu());
  result.devices[1].facts.Set(fact::kTarget, "gfx90a");
  EXPECT_TRUE(result.NamesGpu());
}

}  // namespace
}  // namespace gputwin
