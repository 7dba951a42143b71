#include "fakes/tools/smi_table.h"

#include "fakes/tools/test_nvml.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(SmiTableTest, ShowsEachGpuAndItsProcesses) {
  TestNvml nvml("rtx4080super", {.settings = {"temperature=71"}});
  nvml.AddProcess();
  EXPECT_THAT(
      SmiTable(nvml.driver, nvml.gpus),
      AllOf(HasSubstr("|   0  NVIDIA GeForce RTX 4080 ... "),
            HasSubstr("\n| 30%   71C    P8             32W /  320W |       "
                      "0MiB /  16376MiB |      0%      Default |\n"),
            HasSubstr("\n|    0   N/A  N/A            4711      C   "
                      "...ry/long/path/to/bin/<a&b>\\x1b        300MiB |\n")));
}

TEST(SmiTableTest, AFailedReadingIsAnError) {
  const TestNvml nvml("t4",
                      {.faults = {"call-fails:nvmlDeviceGetTemperature:15"}});
  EXPECT_THAT(SmiTable(nvml.driver, nvml.gpus),
              HasSubstr("| N/A  ERR!    P8 "));
}

TEST(SmiTableTest, EveryLineHasTheWidthOfItsDriversLayout) {
  for (const auto& [driver, width] : {std::pair("470.256.02", 79),
                                      {"535.183.01", 89},
                                      {"550.90.07", 91},
                                      {"610.57.04", 91}}) {
    TestNvml nvml("a100",
                  {.settings = {Cat("driver=", driver), "mig=3g.40gb"}});
    nvml.AddProcess();
    const std::string table = SmiTable(nvml.driver, nvml.gpus);
    EXPECT_THAT(table, AllOf(HasSubstr("| MIG devices: "),
                             HasSubstr("|  0    1   0   0  |")));
    for (const std::string_view line : Split(table, "\n")) {
      if (!line.starts_with('|') && !line.starts_with('+')) continue;
      EXPECT_EQ(line.size(), width) << line;
    }
  }
}

}  // namespace
}  // namespace gputwin
