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

}  // namespace
}  // namespace gputwin::fake
