#include "fakes/tools/smi_device.h"

#include "fakes/tools/test_nvml.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::EndsWith;
using ::testing::IsEmpty;

TEST(SmiDeviceTest, ACellHoldsAValueOrTheReasonForNone) {
  const TestNvml nvml("h100",
                      {.faults = {"call-fails:nvmlDeviceGetTemperature:15",
                                  "symbol-missing:nvmlDeviceGetVbiosVersion"}});
  const SmiDevice& gpu = nvml.gpus.at(0);
  EXPECT_EQ(gpu.Show("power.limit").text, "700.00");
  EXPECT_TRUE(gpu.Show("power.limit").is_value);
  EXPECT_EQ(gpu.Show("fan.speed").text, "N/A");
  EXPECT_EQ(gpu.Show("vbios_version").text, "N/A");
  EXPECT_EQ(gpu.Show("display_mode").text, kSmiDeprecated);
  EXPECT_EQ(gpu.Show("temperature.gpu").text, "GPU is lost");
  EXPECT_FALSE(gpu.Show("temperature.gpu").is_value);
}

TEST(SmiDeviceTest, MemoryComesFromTheOlderFunctionIfTheNewerIsMissing) {
  const TestNvml newer("t4", {.settings = {"memory-used=1GiB"}});
  EXPECT_EQ(newer.gpus[0].Show("memory.used").text, "1024");
  EXPECT_EQ(newer.gpus[0].Show("memory.free").text, "13888");
  TestNvml older("t4");
  older.Replace(abi::nvml::kGetMemoryV2, nullptr);
  EXPECT_EQ(older.gpus[0].Show("memory.total").text, "15360");
}

TEST(SmiDeviceTest, OnlyAGpuInMigModeHasInstances) {
  EXPECT_THAT(TestNvml("h100").gpus[0].Instances(), IsEmpty());
  const TestNvml nvml("h100", {.settings = {"mig=3g.40gb,1g.10gb"}});
  const std::vector<SmiDevice> instances = nvml.gpus[0].Instances();
  ASSERT_EQ(instances.size(), 2);
  EXPECT_EQ(instances[1].Number("smi.free_bytes"), uint64_t{9984} << 20);
}

TEST(SmiDeviceTest, ARefusedListHasNoProcesses) {
  TestNvml nvml("t4");
  nvml.AddProcess();
  EXPECT_THAT(nvml.gpus[0].Processes().at(0).name, EndsWith("<a&b>\\x1b"));
  nvml.Replace(abi::nvml::kGetComputeProcesses,
               [](void*, unsigned*, abi::nvml::ProcessInfo*) {
                 return abi::nvml::kUnknown;
               });
  EXPECT_THAT(nvml.gpus[0].Processes(), IsEmpty());
}

}  // namespace
}  // namespace gputwin
