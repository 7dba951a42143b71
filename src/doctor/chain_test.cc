#include "src/doctor/chain.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/doctor/test_world.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;

TEST(ChainTest, HealthyGpuNamesItsDriverAndRuntime) {
  EXPECT_THAT(World("t4").Chains(), ElementsAre("nvidia ok cuda ok"));
}

TEST(ChainTest, LinksPastABreakAreNotReached) {
  EXPECT_THAT(World("mi210").Fault("file-denied:/dev/kfd").Chains(),
              ElementsAre("amdgpu node-denied - -"));
}

TEST(ChainTest, HiddenGpuHasNoVerdictOnABinary) {
  World world("t4:2");
  world.Set("CUDA_VISIBLE_DEVICES", "1").Program(Cubin("sm_90"));
  EXPECT_THAT(world.Chains(), ElementsAre("nvidia ok cuda hidden -",
                                          "nvidia ok cuda ok no-code-for-gpu"));
}

TEST(ChainTest, NoteBreaksItOnlyIfItsRuleSaysSo) {
  World world("t4");
  EXPECT_THAT(world.Program(Cubin("sm_75"), {"libcuda.so.1"}).Chains(),
              ElementsAre(EndsWith(" ok")));
  EXPECT_THAT(
      world.Program({Code::Kind::kOther, Vendor::kNvidia, "sm_75"}).Chains(),
      ElementsAre(EndsWith(" binary-unknown")));
}

}  // namespace
}  // namespace gputwin
