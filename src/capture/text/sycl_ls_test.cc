#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/text/test_text.h"

namespace gputwin {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

TEST(SyclLsTest, ReadsTheVersionAndCountsEachGpuOnce) {
  const std::string run =
      "[level_zero:gpu][level_zero:0] Runtime, Intel(R) Graphics 20.1.0 [1.6]\n"
      "[opencl:gpu][opencl:0] OpenCL, Intel(R) Graphics OpenCL 3.0 NEO  [24]\n";
  const Snapshot snapshot = Read(run + run);
  ASSERT_THAT(Devices(snapshot, "level_zero"), SizeIs(1));
  EXPECT_EQ(
      Devices(snapshot, "level_zero")[0].at("zeDeviceGetProperties:ipVersion"),
      Answer::Number(0x05004000));
  EXPECT_THAT(snapshot.inferred, IsEmpty());
}

}  // namespace
}  // namespace gputwin
