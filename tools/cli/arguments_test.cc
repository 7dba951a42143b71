#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/cli/command.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

constexpr auto kSizeFlag = OneOf<int>("size", "", {{"small", 7}, {"large", 3}});
constexpr Flag kFlags[] = {kJsonFlag, kSizeFlag, {"output", "FILE", "", "o"}};
constexpr Command kCommand{.operands = "FILE...", .flags = kFlags};

absl::StatusOr<Arguments> Parse(const std::vector<std::string>& words,
                                const Command& command = kCommand) {
  return ParseArguments(command, words);
}

std::string ErrorOf(const std::vector<std::string>& words) {
  return std::string(Parse(words).status().message());
}

TEST(ParseArgumentsTest, TakesOneDashOrTwoAndASpaceOrAnEqualsSign) {
  const Arguments arguments =
      Parse({"-json", "a", "--size=large", "-o", "x", "--", "-b"}).value();
  EXPECT_THAT(arguments.flags,
              ElementsAre(Pair("json", ""), Pair("output", "x"),
                          Pair("size", "large")));
  EXPECT_THAT(arguments.operands, ElementsAre("a", "-b"));
  EXPECT_EQ(arguments.before_separator, 1);
}

TEST(ParseArgumentsTest, ErrorsSayWhatIsExpected) {
  EXPECT_EQ(ErrorOf({"--size=huge"}),
            R"(--size is "huge"; expected one of small, large)");
  EXPECT_EQ(ErrorOf({"--size"}), "--size needs a value: small|large");
  EXPECT_EQ(ErrorOf({"--json=yes"}), "--json takes no value");
  EXPECT_EQ(ErrorOf({"--jsonn"}),
            "unknown option --jsonn; did you mean --json?");
  EXPECT_THAT(ErrorOf({"--timeout=0"}), HasSubstr("a number of seconds"));
  EXPECT_THAT(ErrorOf({"-o=a", "-o=b"}), HasSubstr("is given twice"));
}

TEST(ParseSecondsTest, TakesAPositiveTimeOfAtMostADay) {
  using namespace std::chrono_literals;
  EXPECT_EQ(ParseSeconds(" 2.5 "), 2500ms);
  EXPECT_EQ(ParseSeconds("86400"), 24h);
  for (const char* text : {"", "0", "-1", "86401", "2s", "nan", "inf"})
    EXPECT_EQ(ParseSeconds(text), std::nullopt) << text;
}

TEST(ParseArgumentsTest, LenientCommandPassesOverWhatItDoesNotKnow) {
  EXPECT_THAT(Parse({"--what", "word"}, {.lenient = true}).value().flags,
              IsEmpty());
}

TEST(ParseArgumentsTest, WordsAfterAProgramAreThatPrograms) {
  EXPECT_THAT(Parse({"t4", "ls", "--help"},
                    {.operands = "M PROGRAM", .runs_program = true})
                  .value()
                  .operands,
              ElementsAre("t4", "ls", "--help"));
}

}  // namespace
}  // namespace gputwin
