#include "src/target/amd.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

TEST(AmdTest, VersionsNameProcessorsKnownOrNot) {
  EXPECT_EQ(*AmdProcessorFromVersion(90010), "gfx90a");
  EXPECT_EQ(*AmdProcessorFromVersion(110501), "gfx1151");
  EXPECT_EQ(*AmdProcessorFromVersion(130909), "gfx1399");
  for (const uint64_t bad :
       {0ULL, 942ULL, 90016ULL, 91000ULL, 1000000ULL, ~0ULL}) {
    EXPECT_FALSE(AmdProcessorFromVersion(bad).ok()) << bad;
  }
}

TEST(AmdTest, EveryRowIsConsistent) {
  for (const AmdProcessor& row : AmdProcessors()) {
    SCOPED_TRACE(std::string(row.name));
    EXPECT_EQ(FindAmdProcessor(row.name), &row);
    EXPECT_EQ(FindAmdProcessorByElfMach(row.elf_mach), &row);
    EXPECT_TRUE(ParseAmdTargetId(row.name).ok());
    const std::optional<uint32_t> version = AmdVersionOfProcessor(row.name);
    ASSERT_EQ(version.has_value(), !row.is_generic);
    if (version) {
      EXPECT_EQ(*AmdProcessorFromVersion(*version), AmdBaseProcessor(row.name));
    }
    if (!row.generic_family.empty()) {
      EXPECT_TRUE(FindAmdProcessor(row.generic_family)->is_generic);
    }
  }
}

TEST(AmdTest, TargetIdsArePrintedInCanonicalOrder) {
  EXPECT_EQ(ParseAmdTargetId("gfx90a:xnack-:sramecc+")->ToString(),
            "gfx90a:sramecc+:xnack-");
  EXPECT_EQ(*ParseAmdTargetId("gfx12-5-generic:xnack+"),
            (AmdTargetId{.processor = "gfx12-5-generic", .xnack = true}));
}

TEST(AmdTest, MalformedTargetIdsAreRefused) {
  for (const char* bad :
       {"", "gfx", "gfx000", "gfx90", "gfx90g", "gfx090a", "GFX90A", "gfx90a ",
        "gfx90a:", "gfx90a:xnack", "gfx90a:xnack+:xnack-", "gfx90a:ecc+",
        "gfx-generic", "gfx11--generic", "gfx-strict", "gfx1250-stri",
        "gfx12-generic-strict", "sm_80"}) {
    EXPECT_FALSE(ParseAmdTargetId(bad).ok()) << bad;
  }
  EXPECT_THAT(std::string(ParseAmdTargetId("\x1b[m").status().message()),
              HasSubstr("\"\\x1b[m\""));
}

TEST(AmdTest, GraphicsCoreDigitsAreNotTheTargets) {
  EXPECT_EQ(AmdProcessorFromGcVersion(11, 0, 1), "gfx1103");
  EXPECT_EQ(AmdProcessorFromGcVersion(9, 4, 2), "gfx90a");
  EXPECT_EQ(AmdProcessorFromGcVersion(11, 5, 6), "gfx1154");
  EXPECT_EQ(AmdProcessorFromGcVersion(11, 7, 1), "gfx1171");
  EXPECT_EQ(AmdProcessorFromGcVersion(11, 0, 257), std::nullopt);
}

TEST(AmdTest, OnlyTheIdTellsAnMi300aFromAnMi300x) {
  EXPECT_TRUE(IsAmdApu("gfx942", 0x74a0));
  EXPECT_FALSE(IsAmdApu("gfx942", 0x74a1));
  EXPECT_TRUE(IsAmdApu("gfx1151", 0));
  EXPECT_TRUE(IsAmdApu("gfx1170", 0));
}

}  // namespace
}  // namespace gputwin
