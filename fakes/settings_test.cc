#include "fakes/settings.h"

#include "fakes/open_machine.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/inventory/inventory.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

Inventory With(const std::string& machine, const std::string& setting) {
  return SurveyWithReadings(
      *OpenMachine(machine, {.settings = {setting}}).value());
}

std::string Refusal(const std::string& machine, const std::string& setting) {
  return std::string(
      OpenMachine(machine, {.settings = {setting}}).status().message());
}

TEST(SettingsTest, DriverChangesNvmlCudaAndTheKernelsFiles) {
  const Inventory inventory = With("t4", "driver=535.183.01");
  EXPECT_EQ(inventory.Source("nvml")->system.Get(fact::kVersion), "535.183.01");
  EXPECT_EQ(inventory.Source("cuda")->system.Get(fact::kVersion), "12.2");
  const Snapshot machine =
      OpenSnapshot("t4", {.settings = {"driver=535.183.01"}}).value();
  EXPECT_EQ(machine.files.at("/sys/module/nvidia/version").content,
            "535.183.01\n");
  EXPECT_THAT(machine.files.at("/proc/driver/nvidia/version").content,
              HasSubstr(" 535.183.01\n"));
}

TEST(SettingsTest, AnotherMajorOfRocmHasAnotherLibrary) {
  const Inventory inventory = With("mi210:2", "rocm=5.7.1");
  const ProbeResult& hip = *inventory.Source("hip");
  EXPECT_THAT(hip.system.Get(fact::kLibraryPath).value(), HasSubstr(".so.5"));
  EXPECT_THAT(hip.system.Get(fact::kVersion).value(), HasSubstr("5.7"));
  EXPECT_EQ(hip.devices.size(), 2);
  EXPECT_TRUE(inventory.findings.size() ==
              Survey(*OpenMachine("mi210:2").value()).findings.size());
}

TEST(SettingsTest, ANumberChoosesOneGpuOfAnyVendor) {
  for (const char* machine : {"t4:2", "mi210:2"}) {
    const std::vector<Device> gpus =
        With(machine, "gpu1.memory-used=2GiB").devices;
    EXPECT_EQ(gpus[0].facts.Get(fact::kUsedMemoryBytes), std::nullopt);
    EXPECT_EQ(gpus[1].facts.Get(fact::kUsedMemoryBytes), uint64_t{2} << 30);
    EXPECT_EQ(With(machine, "temperature=91")
                  .devices[1]
                  .facts.Get(fact::kTemperature),
              91);
  }
}

TEST(SettingsTest, CudaGetsTheFirstMigInstance) {
  const Facts cut = With("h100", "mig=2g.20gb,1g.10gb").devices.at(0).facts;
  EXPECT_EQ(cut.Get(fact::kComputeUnits), 32);
  EXPECT_EQ(cut.Number("nvml.mig.1.memory_mib"), 9984);
  EXPECT_EQ(OpenSnapshot("h100-mig", {.settings = {"mig=off"}}).value(),
            OpenSnapshot("h100").value());
}

TEST(SettingsTest, AnErrorListsWhatIsRight) {
  EXPECT_THAT(Refusal("t4", "drive=1"),
              HasSubstr("one of driver=VERSION, cuda=VERSION"));
  EXPECT_THAT(Refusal("t4", "driver=new"), HasSubstr("such as 535.183.01"));
  EXPECT_THAT(Refusal("t4", "memory-used=1TiB"), HasSubstr("at most 14912MiB"));
  EXPECT_THAT(Refusal("t4", "gpu1.temperature=1"),
              HasSubstr("from gpu0 to gpu0"));
  EXPECT_THAT(Refusal("t4", "rocm=6.4"), HasSubstr("no HIP runtime"));
  EXPECT_THAT(Refusal("t4", "mig=1g.5gb"), HasSubstr("no GPU has known MIG"));
  EXPECT_THAT(Refusal("h100", "mig=1g.5gb"),
              HasSubstr("profiles: 1g.10gb, 1g.20gb"));
  EXPECT_THAT(Refusal("h100", "mig=4g.40gb,4g.40gb"),
              HasSubstr("need 8 slices"));
}

}  // namespace
}  // namespace gputwin
