#include "tools/cli/help.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/cli/commands.h"

namespace gputwin {
namespace {

using ::testing::StartsWith;

TEST(CommandHelpTest, ShowsValuesChoicesAndShortNames) {
  static constexpr auto kSizeFlag =
      OneOf<int>("size", "how big", {{"s", 1}, {"xl", 2}});
  const Flag flags[] = {kSizeFlag, {"output", "FILE", "where to write", "o"}};
  EXPECT_THAT(
      CommandHelp({.operands = "IN", .summary = "Does it.", .flags = flags},
                  "tool"),
      StartsWith("usage: tool [OPTION...] IN\n\nDoes it.\n\noptions:\n"
                 "  --size=s|xl          how big\n"
                 "  -o, --output=FILE    where to write\n"));
}

TEST(CommandHelpTest, EveryCommandsOptionsFitEightyColumns) {
  for (const Command* command : Commands()) {
    const std::string help = CommandHelp(*command, "gputwin");
    for (const std::string_view line : Split(help, "\n"))
      EXPECT_LE(line.size(), 80) << line;
  }
}

}  // namespace
}  // namespace gputwin
