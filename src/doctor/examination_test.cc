#include "src/doctor/examination.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "src/check/test_binaries.h"

namespace gputwin::doctor {
namespace {

using ::testing::ElementsAre;

TEST(ExaminationTest, JudgedGpusKeepTheInventorysOrder) {
  const SimulatedHost host(MachineBuilder()
                               .AddGpu("gfx90a")
                               .AddGpu("gfx1100")
                               .AddGpu("gfx90a")
                               .Build());
  const Inventory inventory = Survey(host);
  const Binary binaries[] = {ProgramOf(AmdCode("gfx90a"))};
  const Examination exam(host, inventory, binaries);
  std::vector<bool> runs;
  for (const JudgedGpu& judged : exam.judged_gpus())
    runs.push_back(judged.code().Runs());
  EXPECT_THAT(runs, ElementsAre(true, false, true));
}

TEST(ExaminationTest, PartialRecordingNeverSurelyLacksAVendor) {
  const SimulatedHost host(MachineBuilder().AddGpu("t4").Build());
  Inventory inventory = Survey(host);
  const Examination exam(host, inventory, {});
  EXPECT_TRUE(exam.SurelyLacks(Vendor::kAmd));
  EXPECT_FALSE(exam.SurelyLacks(Vendor::kNvidia));
  inventory.provenance.partial = true;
  EXPECT_FALSE(exam.SurelyLacks(Vendor::kAmd));
}

TEST(ExaminationTest, KernelLogLineNeedsAllWordsOnOneLine) {
  const SimulatedHost host(
      {.kernel_log = "NVRM: loaded\namdgpu: failed\nNVRM: failed\n"});
  const Inventory inventory;
  const Examination exam(host, inventory, {});
  EXPECT_EQ(exam.KernelLogLine({"NVRM", "fail"}), "kernel log: NVRM: failed");
  EXPECT_EQ(exam.KernelLogLine({"amdgpu", "loaded"}), "");
}

TEST(ShellWordTest, QuotesWhatAShellWouldInterpret) {
  EXPECT_EQ(ShellWord("/opt/rocm-6.4"), "/opt/rocm-6.4");
  EXPECT_EQ(ShellWord(""), "''");
  EXPECT_EQ(ShellWord("$(id)"), "'$(id)'");
  EXPECT_EQ(ShellWord("it's"), R"('it'\''s')");
}

}  // namespace
}  // namespace gputwin::doctor
