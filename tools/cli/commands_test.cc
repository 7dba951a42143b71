#include "tools/cli/commands.h"

#include <gtest/gtest.h>

#include "tools/cli/test_console.h"

namespace gputwin {
namespace {

TEST(RunCommandLineTest, ProgramsNameChoosesADropIn) {
  EXPECT_EQ(RunLine("/usr/bin/amdgpu-arch-19 --machine=mixed").output,
            "gfx1100\n");
  EXPECT_EQ(RunLine("NVPTX_ARCH.EXE --machine=mixed").output, "sm_89\n");
}

TEST(RunCommandLineTest, FlagsMayStandBeforeTheCommand) {
  EXPECT_EQ(RunLine("gputwin --machine t4 arch").output, "sm_75\n");
  EXPECT_EQ(RunLine("gputwin --machine t4").output,
            RunLine("gputwin info --machine t4").output);
}

TEST(RunCommandLineTest, BadUsageIsAnErrorWithStatus2) {
  const TestConsole result = RunLine("gputwin frob");
  EXPECT_EQ(result.exit_status, kExitBadInput);
  EXPECT_EQ(result.error,
            "gputwin: error: unknown command \"frob\"; see --help\n");
}

}  // namespace
}  // namespace gputwin
