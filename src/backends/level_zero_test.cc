#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;

TEST(LevelZeroTest, WorksWithOldAndNewLoaders) {
  for (const char* fault :
       {"symbol-missing:zeInitDrivers", "call-fails:zeInitDrivers",
        "symbol-missing:zeInit"}) {
    EXPECT_THAT(
        AskBackend(source::kLevelZero, Machine({"b580", "max1100"}, {fault}))
            .devices,
        ElementsAre(HasTarget("bmg_g21"), HasTarget("pvc")))
        << fault;
  }
}

TEST(LevelZeroTest, ProductNameStandsInForAnUnknownVersion) {
  Snapshot machine = Machine({"a770"});
  machine.libraries["level_zero"].listing.devices[0].erase(
      "zeDeviceGetProperties:ipVersion");
  EXPECT_THAT(AskBackend(source::kLevelZero, machine).devices,
              ElementsAre(HasTarget("Intel(R) Arc(TM) A770 Graphics")));
}

}  // namespace
}  // namespace gputwin
