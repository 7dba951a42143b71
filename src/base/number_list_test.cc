#include "src/base/number_list.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Optional;

TEST(NumberListTest, JoinsNeighboursIntoRanges) {
  EXPECT_EQ(FormatNumberList({7, 2, 1, 3, 2}), "1-3,7");
  EXPECT_THAT(ParseNumberList("1-3,7", 8), Optional(ElementsAre(1, 2, 3, 7)));
}

TEST(NumberListTest, RefusesWhatIsNoListOrTooLarge) {
  for (const char* text : {"", "N/A", "3-1", "1-", "8", "0-7,0-7"})
    EXPECT_EQ(ParseNumberList(text, 8), std::nullopt) << text;
}

TEST(NumberListTest, CountsBitsFromTheLowestByte) {
  EXPECT_THAT(SetBits("\x81\x02"), ElementsAre(0, 7, 9));
}

}  // namespace
}  // namespace gputwin
