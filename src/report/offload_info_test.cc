#include "src/report/offload_info.h"

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/inventory/program_view.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

TEST(OffloadDeviceInfoTest, EachVendorsLimitsComeFromItsRuntime) {
  const SimulatedHost host(
      MachineBuilder().AddGpu("mi210").AddGpu("h100").Build());
  const std::string text =
      OffloadDeviceInfo(OffloadView(host, kDefaultTimeout));
  EXPECT_THAT(text, HasSubstr("{x: 1024, y: 1024, z: 1024}"));
  EXPECT_THAT(text, HasSubstr("{x: 1024, y: 1024, z: 64}"));
}

}  // namespace
}  // namespace gputwin
