#include "src/report/targets_report.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace gputwin {
namespace {

using ::testing::HasSubstr;

TEST(CoverTextTest, HasOneFlagForEachVendor) {
  EXPECT_EQ(CoverText({{Vendor::kNvidia, {"sm_80", "sm_90"}},
                       {Vendor::kAmd, {"gfx90a"}}}),
            "--offload-arch=gfx90a\n--offload-arch=sm_80,sm_90\n");
}

TEST(CoverJsonTest, EmptyCoverIsStillAnObject) {
  EXPECT_THAT(CoverJson({}), HasSubstr(R"("cover": {})"));
}

TEST(TargetTableTest, RowsHaveFeaturesVariantsAndFamilies) {
  const std::string text = TargetTableText(false);
  EXPECT_THAT(text, testing::ContainsRegex(
                        "gfx942 +0x4c +sramecc, xnack +gfx9-4-generic"));
  EXPECT_THAT(text,
              testing::ContainsRegex(
                  "sm_103 +compute_103 +Blackwell +sm_103a, sm_103f +sm_100f"));
}

}  // namespace
}  // namespace gputwin
