#include <cstdlib>

#include "gtest/gtest.h"
#include "src/host/posix/seams.h"

namespace gputwin {
namespace {

TEST(ProcessEnvironmentTest, ListsByPrefixAndGetsByWholeName) {
  setenv("GPUTWIN_LISTED_A", "x=y", 1);
  setenv("GPUTWIN_LISTED_B", "", 1);
  const posix::ProcessEnvironment environment;
  EXPECT_EQ(environment.GetVariables("GPUTWIN_LISTED_").value(),
            (Variables{{"GPUTWIN_LISTED_A", "x=y"}, {"GPUTWIN_LISTED_B", ""}}));
  EXPECT_EQ(environment.Get("GPUTWIN_LISTED_B"), "");
  EXPECT_EQ(environment.Get("GPUTWIN_LISTED_"), std::nullopt);
}

}  // namespace
}  // namespace gputwin
