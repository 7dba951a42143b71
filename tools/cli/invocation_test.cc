#include <gtest/gtest.h>

#include "fakes/simulated_host.h"
#include "tools/cli/command.h"
#include "tools/cli/test_console.h"

namespace gputwin {
namespace {

constexpr auto kSizeFlag = OneOf<int>("size", "", {{"small", 7}, {"large", 3}});

class InvocationTest : public testing::Test {
 protected:
  Invocation With(Arguments arguments) {
    return {"tool", std::move(arguments), host_, console_};
  }

  const SimulatedHost host_{Snapshot()};
  TestConsole console_;
};

TEST_F(InvocationTest, ChoiceIsTheLastWordsValueOrElseTheFirstChoice) {
  EXPECT_EQ(With({}).Chosen(kSizeFlag), 7);
  EXPECT_EQ(With({{{"size", "small"}, {"size", "large"}}}).Chosen(kSizeFlag),
            3);
}

TEST_F(InvocationTest, TimeoutIsRoundedUp) {
  EXPECT_EQ(With({.flags = {{"timeout", "0.0001"}}}).timeout().count(), 1);
}

TEST_F(InvocationTest,
       ProblemsGoToStandardErrorWithoutNotesOrControlCharacters) {
  const Finding findings[] = {{"minor", "a", "b", Severity::kNote},
                              {"major", "file", "x\ny"}};
  With({}).SayProblems(findings);
  EXPECT_EQ(console_.error, "tool: warning: file: x\\x0ay [major]\n");
  EXPECT_EQ(console_.output, "");
}

}  // namespace
}  // namespace gputwin
