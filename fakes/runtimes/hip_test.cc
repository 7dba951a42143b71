#include "src/abi/hip.h"

#include "fakes/runtimes/test_support.h"
#include "gtest/gtest.h"

namespace gputwin::fake {
namespace {

namespace hip = abi::hip;

TEST(FakeHipTest, CountIsZeroWhenItFails) {
  const LoadedFake call(hip::kLibrary,
                        MachineBuilder()
                            .AddGpu("mi210")
                            .SetVariable("HIP_VISIBLE_DEVICES", "-1")
                            .Build());
  int count = 7;
  EXPECT_EQ(call(hip::kGetDeviceCount, &count), hip::kNoDevice);
  EXPECT_EQ(count, 0);
}

TEST(FakeHipTest, LargerLayoutDoesNotOverrunAProgramsStruct) {
  const LoadedFake call(hip::kLibrary,
                        MachineBuilder()
                            .AddGpu("mi210")
                            .SetHipRuntime(HipRuntime::kHip6NewLayoutEverywhere)
                            .Build());
  std::string bytes(hip::kR0600Size, '#');
  ASSERT_EQ(call(hip::kProperties, bytes.data(), 0), abi::kSuccess);
  EXPECT_EQ(bytes.find_last_not_of('#'), hip::kR0000Size - 1);
}

}  // namespace
}  // namespace gputwin::fake
