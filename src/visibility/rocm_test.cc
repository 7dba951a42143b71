#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/visibility/visibility.h"

namespace gputwin::visibility {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<AmdGpu> ThreeGpus() {
  return {{"GPU-a1", 1}, {"GPU-b2", 2}, {"GPU-c3", 3}};
}

TEST(RocmTest, HipIndexesWhatRocrLeft) {
  const Variables variables = {{"ROCR_VISIBLE_DEVICES", "2,0"},
                               {"HIP_VISIBLE_DEVICES", "0"}};
  EXPECT_THAT(VisibleToHsa(ThreeGpus(), variables, Rocm::kRocm6).value(),
              ElementsAre(VisibleGpu{2}, VisibleGpu{0}));
  EXPECT_THAT(VisibleToHip(ThreeGpus(), variables, Rocm::kRocm6),
              ElementsAre(VisibleGpu{2}));
}

TEST(RocmTest, EmptyHipVariableGivesWayToCudasOnlyInRocm5) {
  const Variables variables = {{"HIP_VISIBLE_DEVICES", ""},
                               {"CUDA_VISIBLE_DEVICES", "1"}};
  EXPECT_THAT(VisibleToHip(ThreeGpus(), variables, Rocm::kRocm5),
              ElementsAre(VisibleGpu{1}));
  EXPECT_THAT(VisibleToHip(ThreeGpus(), variables, Rocm::kRocm6), IsEmpty());
}

TEST(RocmTest, NodeHasItsOwnOverrideFromRocm6On) {
  const Variables variables = {{"HSA_OVERRIDE_GFX_VERSION", "9.0.10"},
                               {"HSA_OVERRIDE_GFX_VERSION_2", "10.3.0"},
                               {"ROCR_VISIBLE_DEVICES", "0,1"}};
  EXPECT_THAT(VisibleToHip(ThreeGpus(), variables, Rocm::kRocm6),
              ElementsAre(VisibleGpu{0, "gfx90a"}, VisibleGpu{1, "gfx1030"}));
  EXPECT_THAT(VisibleToHip(ThreeGpus(), variables, Rocm::kRocm5),
              ElementsAre(VisibleGpu{0, "gfx90a"}, VisibleGpu{1, "gfx90a"}));
}

TEST(RocmTest, MalformedOverrideStopsTheRuntime) {
  for (const char* value : {"", "gfx1030", "10.3", "10.3.0.1", "64.0.0"}) {
    EXPECT_EQ(VisibleToHsa(ThreeGpus(), {{"HSA_OVERRIDE_GFX_VERSION", value}},
                           Rocm::kRocm6),
              std::nullopt)
        << value;
  }
}

TEST(RocmTest, OverrideOfZerosIsIgnored) {
  EXPECT_EQ(ParseOverride("0.0.0"), "");
}

TEST(RocmTest, XnackIsRequestedOnlyByZeroOrOne) {
  EXPECT_EQ(RequestedXnack({{"HSA_XNACK", "1"}}), true);
  EXPECT_EQ(RequestedXnack({{"HSA_XNACK", "0"}}), false);
  EXPECT_EQ(RequestedXnack({{"HSA_XNACK", "on"}}), std::nullopt);
}

}  // namespace
}  // namespace gputwin::visibility
