#include "fakes/tools/smi_report.h"

#include "fakes/tools/test_nvml.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(SmiReportTest, SectionsChooseWhatFollowsEachGpusHeading) {
  const TestNvml nvml("t4");
  EXPECT_THAT(SmiReport(nvml.driver, nvml.gpus, "compute,PIDS").value(),
              EndsWith("\nAttached GPUs                             : 1\n"
                       "GPU 00000000:03:00.0\n"
                       "    Compute Mode                          : Default\n"
                       "    Processes                             : None\n\n"));
  EXPECT_FALSE(SmiReport(nvml.driver, nvml.gpus, "COLOUR").ok());
}

TEST(SmiReportTest, LabelsFollowTheDriverAndTheCard) {
  const TestNvml old("v100", {.settings = {"driver=470.256.02"}});
  EXPECT_THAT(SmiReport(old.driver, old.gpus, "").value(),
              AllOf(HasSubstr("\n    Power Readings\n"),
                    HasSubstr("Double Bit  "), HasSubstr("GPU Shutdown Temp")));
  const TestNvml recent("h100");
  EXPECT_THAT(SmiReport(recent.driver, recent.gpus, "").value(),
              AllOf(HasSubstr("\n    GPU Power Readings\n"),
                    HasSubstr("SRAM Uncorrectable Parity"),
                    HasSubstr("GPU Shutdown T.Limit Temp         : -8 C"),
                    Not(HasSubstr("Supported Clocks"))));
}

TEST(SmiReportTest, XmlEscapesTheMachinesText) {
  TestNvml nvml("t4");
  nvml.AddProcess();
  EXPECT_THAT(SmiXmlReport(nvml.driver, nvml.gpus),
              AllOf(HasSubstr("/&lt;a&amp;b&gt;\\x1b</process_name>\n"),
                    HasSubstr("\t\t\t<pci_device_id>1EB810DE<"),
                    EndsWith("\t</gpu>\n\n</nvidia_smi_log>\n")));
}

TEST(SmiReportTest, ListsTheClocksThatNvmlDoes) {
  TestNvml nvml("t4");
  nvml.Replace(abi::nvml::kListMemoryClocks,
               [](void*, unsigned* count, unsigned* clocks) {
                 *count = 1;
                 *clocks = 5000;
                 return 0;
               });
  nvml.Replace(abi::nvml::kListGraphicsClocks,
               [](void*, unsigned memory, unsigned* count, unsigned* clocks) {
                 *count = 1;
                 *clocks = memory / 10;
                 return 0;
               });
  EXPECT_THAT(
      SmiReport(nvml.driver, nvml.gpus, "SUPPORTED_CLOCKS").value(),
      EndsWith("    Supported Clocks\n"
               "        Memory                            : 5000 MHz\n"
               "            Graphics                      : 500 MHz\n\n"));
}

}  // namespace
}  // namespace gputwin
