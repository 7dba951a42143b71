#include "src/check/check_run.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/check/test_binaries.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;

using enum CheckRun::Result;

CheckRun::Result ResultOf(const std::vector<MachineProfile>& machines,
                          const std::vector<ScannedFile>& files) {
  CheckRun run(machines);
  for (const ScannedFile& file : files) run.Add(file);
  return run.result();
}

MachineProfile Nvidia(const char* target) {
  return {.groups = {{{Vendor::kNvidia, target}}},
          .vendors = {Vendor::kNvidia}};
}

ScannedFile FileFor(const char* target) {
  return {.binary = ProgramOf(Cubin(target))};
}

TEST(CheckRunTest, EveryFileMustRunOnEveryMachine) {
  EXPECT_EQ(ResultOf({Nvidia("sm_80"), Nvidia("sm_86")}, {FileFor("sm_80")}),
            kYes);
  EXPECT_EQ(ResultOf({Nvidia("sm_80"), Nvidia("sm_90")}, {FileFor("sm_80")}),
            kNo);
  EXPECT_EQ(ResultOf({Nvidia("sm_80"), MachineProfile()}, {FileFor("sm_80")}),
            kNo);
}

TEST(CheckRunTest, SomeFileMustHaveDeviceCode) {
  EXPECT_EQ(ResultOf({Nvidia("sm_80")}, {ScannedFile()}), kNo);
  EXPECT_EQ(ResultOf({Nvidia("sm_80")}, {ScannedFile(), FileFor("sm_80")}),
            kYes);
  EXPECT_EQ(ResultOf({}, {ScannedFile()}), kYes);
}

TEST(CheckRunTest, UnreadableFileOutweighsAnUnnamedGpu) {
  EXPECT_EQ(ResultOf({Nvidia(""), Nvidia("sm_90")}, {FileFor("sm_80")}),
            kUnnamedGpu);
  EXPECT_EQ(ResultOf({Nvidia("")}, {{.status = absl::DataLossError("cut")}}),
            kUnreadableFile);
}

TEST(CheckRunTest, MachineThatHidesTheFilesVendorIsANo) {
  const MachineProfile machines[] = {
      {.groups = {{{Vendor::kAmd, "gfx1100"}}},
       .vendors = {Vendor::kAmd, Vendor::kNvidia}}};
  CheckRun run(machines);
  EXPECT_THAT(run.Add(FileFor("sm_80")).hiding_machines,
              ElementsAre(&machines[0]));
  EXPECT_EQ(run.result(), kNo);
}

}  // namespace
}  // namespace gputwin
