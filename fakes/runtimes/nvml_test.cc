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
  EXPECT_GT(memory.total, 0);
  EXPECT_EQ(memory.free, memory.total);
  EXPECT_EQ(memory.used, 0);
}

}  // namespace
}  // namespace gputwin::fake
