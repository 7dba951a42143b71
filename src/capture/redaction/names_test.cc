#include "src/capture/redaction/names.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(NamesTest, EachKindIsNumberedInTheOrderMet) {
  Names names;
  names.User("bob");
  names.User("ann");
  names.Group("ann");
  names.Freeze();
  EXPECT_EQ(names.User("bob"), "user");
  EXPECT_EQ(names.User("ann"), "user2");
  EXPECT_EQ(names.Group("ann"), "group");
}

TEST(NamesTest, StandInThatIsInUseIsNotGivenAgain) {
  Names names;
  names.User("ann");
  names.User("user");
  names.Freeze();
  EXPECT_EQ(names.User("ann"), "user2");
  EXPECT_EQ(names.User("user"), "user");
}

TEST(NamesTest, TextLosesOnlyWholeNamesThatMeanNothingElse) {
  Names names;
  names.User("ann");
  names.User("nvidia");
  names.Host("atlas.example");
  names.Freeze();
  EXPECT_EQ(names.InText("ann@atlas.example annex atlas nvidia"),
            "user@host annex host2 nvidia");
}

}  // namespace
}  // namespace gputwin
