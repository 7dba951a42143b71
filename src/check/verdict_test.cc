#include "src/check/verdict.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/check/test_binaries.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

TEST(JudgeCodeTest, AUnitWithoutTheTargetMakesTheFilePartial) {
  const Verdict verdict =
      JudgeCode({UnitOf(AmdCode("gfx942")), UnitOf(AmdCode("gfx90a")),
                 UnitOf(AmdCode("gfx942"))},
                {Vendor::kAmd, "gfx942"});
  EXPECT_EQ(verdict.outcome, Outcome::kPartial);
  EXPECT_EQ(verdict.units_that_run, 2);
  EXPECT_EQ(verdict.failing_unit, 1);
  EXPECT_EQ(verdict.explanation, "no code for gfx942, only for gfx90a");
  EXPECT_EQ(verdict.flag, "--offload-arch=gfx942");
}

TEST(JudgeCodeTest, AnotherVendorsUnitsDoNotCount) {
  const Units units = {UnitOf(AmdCode("gfx942")), UnitOf(Cubin("sm_80"))};
  EXPECT_EQ(JudgeCode(units, {Vendor::kAmd, "gfx942"}).outcome, Outcome::kRuns);
  EXPECT_EQ(JudgeCode(units, {Vendor::kNvidia, "sm_86"}).outcome,
            Outcome::kRuns);
  EXPECT_EQ(JudgeCode(units, {Vendor::kIntel, "pvc"}).explanation,
            "no code for pvc, only for gfx942, sm_80");
}

TEST(JudgeCodeTest, ATegraRuleIsSpelledOut) {
  EXPECT_EQ(JudgeCode({UnitOf(Cubin("sm_87"))}, {Vendor::kNvidia, "sm_89"})
                .explanation,
            "no code for sm_89, only for sm_87; sm_87 is a Tegra, whose "
            "machine code runs on no other processor");
  EXPECT_THAT(JudgeCode({UnitOf(Cubin("sm_70"))}, {Vendor::kNvidia, "sm_72"})
                  .explanation,
              HasSubstr("sm_72 is a Tegra, which runs only its own"));
  EXPECT_THAT(JudgeCode({UnitOf(Cubin("sm_80"))}, {Vendor::kNvidia, "sm_87"})
                  .explanation,
              HasSubstr("CUDA 13.2 or later, and the driver is not known"));
  EXPECT_EQ(
      JudgeCode({UnitOf(Cubin("sm_80"))}, {Vendor::kNvidia, "sm_87", 12060})
          .fix,
      "compile with -gencode arch=compute_87,code=sm_87, or update the driver");
}

TEST(JudgeCodeTest, AGpuWithNoTargetIsUnknown) {
  const Verdict verdict =
      JudgeCode({UnitOf(Cubin("sm_80"))}, {Vendor::kNvidia, ""});
  EXPECT_EQ(verdict.outcome, Outcome::kUnknown);
  EXPECT_EQ(verdict.flag, "");
  EXPECT_EQ(JudgeCode({UnitOf(AmdCode("gfx942"))}, {Vendor::kAmd, ""}).outcome,
            Outcome::kUnknown);
}

}  // namespace
}  // namespace gputwin
