#include "tools/cli/machine_option.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/cli/test_console.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

TEST(MachineOptionTest, FlagWinsOverTheVariable) {
  const Snapshot system{.environment = {{{"GPUTWIN_MACHINE", "t4"}}}};
  EXPECT_EQ(RunLine("gputwin arch", system).output, "sm_75\n");
  EXPECT_EQ(RunLine("gputwin arch --machine=h100", system).output, "sm_90\n");
}

TEST(MachineOptionTest, LastEnvOfANameCounts) {
  const std::string hidden =
      "gputwin arch --machine=t4 --env=CUDA_VISIBLE_DEVICES=";
  EXPECT_EQ(RunLine(hidden).output, "");
  EXPECT_EQ(RunLine(hidden + " --env=CUDA_VISIBLE_DEVICES").output, "sm_75\n");
}

TEST(MachineOptionTest, ChangesNeedASimulatedMachineAndAName) {
  EXPECT_THAT(RunLine("gputwin arch --env=A=1").error,
              HasSubstr("name one with --machine"));
  EXPECT_THAT(RunLine("gputwin arch --machine=t4 --env==1").error,
              HasSubstr("expected NAME=VALUE"));
}

TEST(MachineOptionTest, EveryMachineIsSurveyedAndNamedInItsMessages) {
  const TestConsole result =
      RunLine("gputwin targets --machine=t4 --machine=no-gpu --machine=h100");
  EXPECT_EQ(result.output, "--offload-arch=sm_75,sm_90\n");
  EXPECT_EQ(result.error, "gputwin: no-gpu: no GPU found\n");
}

}  // namespace
}  // namespace gputwin
