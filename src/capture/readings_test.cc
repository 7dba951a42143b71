#include "src/capture/readings.h"

#include "fakes/open_machine.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(ReadingsTest, MachinesThatDifferOnlyInThemBecomeEqual) {
  const auto with = [](const char* used, const char* temperature) {
    return OpenSnapshot("mi210+h100", {.settings = {used, temperature}})
        .value();
  };
  Snapshot idle = with("memory-used=0", "temperature=30");
  Snapshot busy = with("memory-used=9GiB", "temperature=80");
  ASSERT_NE(idle, busy);
  DropReadings(idle);
  DropReadings(busy);
  EXPECT_EQ(idle, busy);
}

}  // namespace
}  // namespace gputwin
