#include "src/base/text.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(CatTest, JoinsTextsAndIntegersOfAnySize) {
  EXPECT_EQ(Cat("a", std::string("b"), std::string_view("c"), -1, uint8_t{7}),
            "abc-17");
  EXPECT_EQ(Cat(UINT64_MAX, " ", INT64_MIN),
            "18446744073709551615 -9223372036854775808");
  EXPECT_EQ(Join(std::vector{1, 2, 3}, ", "), "1, 2, 3");
}

TEST(TrimTest, RemovesWhiteSpaceAndNulBytesFromTheEndsOnly) {
  EXPECT_EQ(Trim(std::string_view("\t a b\r\n\0", 8)), "a b");
}

TEST(SplitTest, DropsEmptyPieces) {
  EXPECT_THAT(Split(",a,,b;c,", ",;"), ElementsAre("a", "b", "c"));
  EXPECT_THAT(Split("", ","), IsEmpty());
}

TEST(TakeTest, RemovesOnlyWhatIsThere) {
  std::string_view text = "gfx90a:xnack+";
  EXPECT_FALSE(TakePrefix(text, "sm_"));
  EXPECT_TRUE(TakePrefix(text, "gfx"));
  EXPECT_TRUE(TakeSuffix(text, "+"));
  EXPECT_EQ(TakeNumber(text), 90);
  EXPECT_EQ(TakeNumber(text), std::nullopt);
  EXPECT_EQ(TakeField(text, ':'), "a");
  EXPECT_EQ(TakeField(text, ':'), "xnack");
  EXPECT_EQ(text, "");
}

TEST(ValueAfterTest, MatchesOnlyAtTheStartOfALine) {
  EXPECT_EQ(ValueAfter("max_size 1\nsize 2 \n", "size"), "2");
  EXPECT_EQ(ValueAfter("max_size 1\n", "size"), std::nullopt);
}

TEST(CaseTest, ChangesOnlyAsciiLetters) {
  EXPECT_EQ(Lower("AZ@[az\xc4"), "az@[az\xc4");
  EXPECT_EQ(Upper("az`{AZ\xe4"), "AZ`{AZ\xe4");
}

TEST(PathTest, KnowsBothKindsOfSlash) {
  EXPECT_EQ(BaseName("C:\\a/b\\c.dll"), "c.dll");
  EXPECT_EQ(DirName("/a/b"), "/a");
  EXPECT_EQ(DirName("b"), "");
}

TEST(NumberTest, ReadsOnlyWholeNumbersThatFit) {
  EXPECT_EQ(ParseNumber(" 42\n"), 42);
  EXPECT_EQ(ParseNumber("0X1f", 16), 31);
  for (const char* bad : {"", "-1", "+1", "1 2", "18446744073709551616"})
    EXPECT_EQ(ParseNumber(bad), std::nullopt) << bad;
  EXPECT_EQ(DigitsValue(" 1"), std::nullopt);
  EXPECT_EQ(DigitsValue<uint8_t>("256"), std::nullopt);
}

TEST(NumberTest, EmptyTextIsNoDigits) {
  EXPECT_TRUE(IsDigits("007"));
  EXPECT_TRUE(IsHexDigits("0aF"));
  EXPECT_FALSE(IsDigits("0a"));
  EXPECT_FALSE(IsDigits(""));
  EXPECT_FALSE(IsHexDigits(""));
}

TEST(HexDigitsTest, PadsButNeverCuts) {
  EXPECT_EQ(HexDigits(0), "0");
  EXPECT_EQ(HexDigits(0xab, 4), "00ab");
  EXPECT_EQ(HexDigits(UINT64_MAX, 4), "ffffffffffffffff");
}

}  // namespace
}  // namespace gputwin
