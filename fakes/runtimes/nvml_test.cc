#include "src/abi/nvml.h"

#include "fakes/runtimes/test_support.h"
#include "gtest/gtest.h"

namespace gputwin::fake {
namespace {

namespace nvml = abi::nvml;

TEST(FakeNvmlTest, GpuWithoutReadingsIsIdle) {
  const LoadedFake call(nvml::kLibrary, MachineWith("t4"));
  call(nvml::kInit);
  nvml::Device device = nullptr;
  call(nvml::kGetHandle, 0, &device);
  nvml::Memory memory{};
  ASSERT_EQ(call(nvml::kGetMemory, device, &memory), abi::kSuccess);
  EXPECT_EQ(memory.total >> 20, 15360);
  EXPECT_EQ(memory.free >> 20, 14912);
  // The older function counts what the driver reserves as used.
  EXPECT_EQ(memory.used >> 20, 448);
  nvml::MemoryV2 newer{};
  ASSERT_EQ(call(nvml::kGetMemoryV2, device, &newer), abi::kSuccess);
  EXPECT_EQ(newer.free, memory.free);
  EXPECT_EQ(newer.used, 0);
}

TEST(FakeNvmlTest, AnOlderStructGetsOnlyItsOwnBytes) {
  constexpr abi::Entry<int(nvml::Device, nvml::FabricInfoV3*)> kGetFabric{
      "nvmlDeviceGetGpuFabricInfoV"};
  const LoadedFake call(nvml::kLibrary, MachineWith("gb200"));
  call(nvml::kInit);
  nvml::Device device = nullptr;
  call(nvml::kGetHandle, 0, &device);
  constexpr unsigned kOlder =
      2 << 24 | offsetof(nvml::FabricInfoV3, healthSummary);
  nvml::FabricInfoV3 fabric{.version = kOlder, .healthSummary = 77};
  ASSERT_EQ(call(kGetFabric, device, &fabric), abi::kSuccess);
  EXPECT_EQ(fabric.version, kOlder);
  EXPECT_EQ(nvml::kFabricStateWords[fabric.state], "Completed");
  EXPECT_EQ(fabric.healthSummary, 77);
  fabric.version = 0;
  EXPECT_EQ(call(kGetFabric, device, &fabric), nvml::kWrongStructVersion);
}

TEST(FakeNvmlTest, AFieldHasItsTypeAndPowerItsScope) {
  const LoadedFake call(nvml::kLibrary, MachineWith("gb200"));
  call(nvml::kInit);
  nvml::Device device = nullptr;
  call(nvml::kGetHandle, 0, &device);
  constexpr unsigned kMaxPower = 188;
  constexpr unsigned kShutdownMargin = 193;
  nvml::FieldValue fields[] = {
      {kMaxPower}, {kMaxPower, nvml::kModuleScope}, {kShutdownMargin}};
  ASSERT_EQ(call(nvml::kGetFields, device, 3, fields), abi::kSuccess);
  EXPECT_EQ(fields[0].value, 1'200'000);
  EXPECT_EQ(fields[1].value, 2'500'000);
  EXPECT_EQ(fields[2].valueType, nvml::kSignedValue);
  EXPECT_EQ(static_cast<int>(fields[2].value), -5);
}

}  // namespace
}  // namespace gputwin::fake
