#include "src/check/override_fit.h"

#include <gtest/gtest.h>

namespace gputwin {
namespace {

using enum OverrideFit;

TEST(FitOfOverrideTest, OneInstructionSetIsCompatible) {
  EXPECT_EQ(FitOfOverride("gfx90a", "gfx90a"), kCompatible);
  EXPECT_EQ(FitOfOverride("gfx1032", "gfx1030"), kCompatible);
  EXPECT_EQ(FitOfOverride("gfx90c", "gfx900"), kCompatible);
}

TEST(FitOfOverrideTest, Gfx1101RunsGfx1100sCodeButNotSurelyTheReverse) {
  EXPECT_EQ(FitOfOverride("gfx1101", "gfx1100"), kCompatible);
  EXPECT_EQ(FitOfOverride("gfx1100", "gfx1101"), kNotAssured);
}

TEST(FitOfOverrideTest, AnotherGenerationIsIncompatible) {
  EXPECT_EQ(FitOfOverride("gfx1100", "gfx1030"), kIncompatible);
  EXPECT_EQ(FitOfOverride("gfx942", "gfx90a"), kIncompatible);
}

}  // namespace
}  // namespace gputwin
