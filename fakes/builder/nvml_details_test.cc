#include "fakes/builder/nvml_details.h"

#include "fakes/open_machine.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/abi/nvml.h"
#include "src/inventory/inventory.h"
#include "src/snapshot/answers.h"

namespace gputwin::builder {
namespace {

Facts FactsOf(const char* machine) {
  return SurveyWithReadings(*OpenMachine(machine, {.fill_in = true}).value())
      .devices.at(0)
      .facts;
}

TEST(NvmlDetailsTest, FollowFromTheProduct) {
  EXPECT_EQ(FactsOf("h100").Number("nvml.cores"), 16896);
  const Facts facts = FactsOf("rtx3060");
  EXPECT_EQ(facts.Number("nvml.cores"), 3584);
  EXPECT_EQ(facts.Number("nvml.memory_bus_width"), 192);
  EXPECT_EQ(facts.Text("nvml.architecture"), "Ampere");
  EXPECT_EQ(facts.Find("nvml.cores")->basis, Basis::kModelled);
}

TEST(NvmlDetailsTest, ACardHasOnlyTheReadingsOfItsParts) {
  EXPECT_EQ(FactsOf("h100").Number("nvml.fan_percent"), std::nullopt);
  EXPECT_EQ(FactsOf("h100").Number("nvml.uncorrected_errors"), 0);
  EXPECT_EQ(FactsOf("rtx3090").Number("nvml.fan_percent"), 30);
  EXPECT_EQ(FactsOf("rtx3090").Number("nvml.uncorrected_errors"), std::nullopt);
  EXPECT_EQ(FactsOf("h100-mig").Number("nvml.gpu_use_percent"), std::nullopt);
}

TEST(NvmlDetailsTest, ARecordedRefusalStays) {
  Answers gpu = {
      {"nvmlDeviceGetTemperature:0", Answer::Status(abi::nvml::kNotSupported)}};
  EXPECT_TRUE(AddIdleNvmlState({&gpu, 1}));
  EXPECT_EQ(gpu.at("nvmlDeviceGetTemperature:0").status,
            abi::nvml::kNotSupported);
  EXPECT_FALSE(AddIdleNvmlState({&gpu, 1}));
}

TEST(NvmlDetailsTest, PeersReachEachOtherUnlessTheyAreGeforces) {
  const auto status = [](const char* machine, const char* key) {
    const Snapshot snapshot = OpenSnapshot(machine, {.fill_in = true}).value();
    return NumberOf(DevicesOf(snapshot.libraries, source::kNvml)[0], key);
  };
  constexpr char kRead[] = "nvmlDeviceGetP2PStatus:1";
  constexpr char kNvlink[] = "nvmlDeviceGetP2PStatus:1:2";
  EXPECT_EQ(status("h100:2", kNvlink), abi::nvml::kPeerAccessWorks);
  EXPECT_EQ(status("t4:2", kNvlink), abi::nvml::kNoPeerAccess);
  EXPECT_EQ(status("t4:2", kRead), abi::nvml::kPeerAccessWorks);
  EXPECT_EQ(status("rtx4090:2", kRead), abi::nvml::kNoPeerAccess);
}

}  // namespace
}  // namespace gputwin::builder
