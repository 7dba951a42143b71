#include "src/abi/level_zero.h"

#include "fakes/runtimes/test_support.h"
#include "gtest/gtest.h"

namespace gputwin::fake {
namespace {

namespace ze = abi::ze;

class FakeLevelZeroTest : public testing::Test {
 protected:
  FakeLevelZeroTest() {
    uint32_t count = 1;
    call_(ze::kDriverGet, &count, &driver_);
  }

  const LoadedFake call_{ze::kLibrary, MachineWith("b580", 3)};
  ze::Handle driver_ = nullptr;
};

TEST_F(FakeLevelZeroTest, ListsNoMoreThanIsAskedFor) {
  uint32_t count = 0;
  call_(ze::kDeviceGet, driver_, &count, nullptr);
  EXPECT_EQ(count, 3);
  ze::Handle devices[3] = {};
  count = 2;
  call_(ze::kDeviceGet, driver_, &count, devices);
  EXPECT_NE(devices[1], nullptr);
  EXPECT_EQ(devices[2], nullptr);
}

TEST_F(FakeLevelZeroTest, FillsTheChainAndKeepsIt) {
  uint32_t count = 1;
  ze::Handle device = nullptr;
  call_(ze::kDeviceGet, driver_, &count, &device);
  ze::IpVersion version{};
  ze::DeviceProperties properties{.pNext = &version};
  ASSERT_EQ(call_(ze::kGetProperties, device, &properties), abi::kSuccess);
  EXPECT_EQ(properties.pNext, &version);
  EXPECT_EQ(version.ipVersion >> 22, 20);
}

}  // namespace
}  // namespace gputwin::fake
