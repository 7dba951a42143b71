#include "fakes/tools/smi_csv.h"

#include "fakes/tools/test_nvml.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

TEST(SmiCsvTest, HasAHeaderAndUnitsUnlessTheStyleDropsThem) {
  const TestNvml nvml("t4");
  EXPECT_EQ(SmiGpuCsv("gpu_name,memory.total", {}, nvml.gpus).value(),
            "name, memory.total [MiB]\nTesla T4, 15360 MiB\n");
  EXPECT_EQ(
      SmiGpuCsv("compute_cap,memory.used",
                ParseSmiCsvStyle("csv,noheader,nounits").value(), nvml.gpus)
          .value(),
      "7.5, 0\n");
  EXPECT_FALSE(ParseSmiCsvStyle("csv,json").ok());
}

TEST(SmiCsvTest, ALackingFieldIsNotAvailableAndAnUnknownOneIsAnError) {
  const TestNvml nvml("t4");
  EXPECT_EQ(SmiGpuCsv("fan.speed,temperature.memory", {}, nvml.gpus).value(),
            "fan.speed [%], temperature.memory\n[N/A], N/A\n");
  EXPECT_EQ(SmiGpuCsv("name,power.colour", {}, nvml.gpus).status().message(),
            "Field \"power.colour\" is not a valid field to query.\n");
  EXPECT_FALSE(SmiGpuCsv("", {}, nvml.gpus).ok());
}

TEST(SmiCsvTest, EachProcessIsARow) {
  TestNvml nvml("t4:2");
  nvml.AddProcess();
  EXPECT_EQ(SmiProcessCsv("pid,gpu_bus_id,used_memory", {}, nvml.gpus).value(),
            "pid, gpu_bus_id, used_gpu_memory [MiB]\n4711, 00000000:03:00.0, "
            "300 MiB\n4711, 00000000:04:00.0, 300 MiB\n");
  EXPECT_FALSE(SmiProcessCsv("index", {}, nvml.gpus).ok());
}

TEST(SmiCsvTest, HelpGivesEachNameWithItsAliases) {
  EXPECT_THAT(SmiGpuCsvHelp(),
              HasSubstr("\n\n\"clocks.current.sm\" or \"clocks.sm\"\nWhat -q "
                        "shows as Clocks / SM.\n"));
  EXPECT_THAT(SmiProcessCsvHelp(), HasSubstr("\n\n\"pid\"\n"));
}

}  // namespace
}  // namespace gputwin
