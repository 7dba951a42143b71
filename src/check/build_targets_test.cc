#include "src/check/build_targets.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

Device AmdGpu(const char* target) {
  Device gpu;
  gpu.facts.Set(fact::kTarget, target);
  return gpu;
}

std::vector<std::string> Names(const std::vector<ListedTarget>& targets) {
  std::vector<std::string> names;
  names.reserve(targets.size());
  for (const ListedTarget& target : targets) names.push_back(target.name);
  return names;
}

TEST(ListTargetsTest, SkipsUnnamedAndOnRequestIntegratedOrRepeatedGpus) {
  std::vector<Device> gpus = {AmdGpu("gfx1036"), Device(), AmdGpu("gfx1100"),
                              AmdGpu("gfx1100")};
  gpus[0].facts.Set(fact::kIntegrated, true);
  EXPECT_THAT(Names(ListTargets(gpus, {})),
              ElementsAre("gfx1036", "gfx1100", "gfx1100"));
  EXPECT_THAT(Names(ListTargets(gpus, {.discrete = true, .unique = true})),
              ElementsAre("gfx1100"));
}

TEST(ListTargetsTest, GenericTargetDropsAFeatureThatItLacks) {
  std::vector<Device> gpus = {AmdGpu("gfx906")};
  gpus[0].facts.Set(fact::kSramecc, true);
  gpus[0].facts.Set(fact::kXnack, false);
  EXPECT_THAT(Names(ListTargets(gpus, {.features = true})),
              ElementsAre("gfx906:sramecc+:xnack-"));
  EXPECT_THAT(Names(ListTargets(gpus, {.features = true, .generic = true})),
              ElementsAre("gfx9-generic:xnack-"));
}

TEST(ParseTargetsTest, KeepsNvidiasSuffix) {
  EXPECT_THAT(Names(ParseTargets("gfx90a; sm_90a,compute_80").value()),
              ElementsAre("gfx90a", "sm_90a", "sm_80"));
  EXPECT_FALSE(ParseTargets(" ,").ok());
  EXPECT_FALSE(ParseTargets("gfx90a,?").ok());
}

TEST(CoverOfTest, HasOneListForEachVendorThatIsThere) {
  EXPECT_THAT(CoverOf(ParseTargets("sm_86,gfx1100,sm_80,gfx1101").value()),
              ElementsAre(Pair(Vendor::kAmd, ElementsAre("gfx11-generic")),
                          Pair(Vendor::kNvidia, ElementsAre("sm_80"))));
}

}  // namespace
}  // namespace gputwin
