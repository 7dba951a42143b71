#include "fakes/mocks.h"

#include "fakes/machine_builder.h"
#include "fakes/matchers.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/inventory/inventory.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(MockHostTest, AnswersAsItsMachineByDefault) {
  const SimulatedHost machine(
      MachineBuilder().AddGpu("mi210").AddGpu("t4").Build());
  EXPECT_THAT(Detect(MockHost(machine)).devices,
              ElementsAre(HasTarget("gfx90a"), HasTarget("sm_75")));
}

TEST(MockHostTest, ProbesLoadThroughTheMockLoader) {
  const SimulatedHost machine(MachineBuilder().AddGpu("b580").Build());
  MockHost host(machine);
  EXPECT_CALL(host.mock_loader, Open).WillOnce([](const std::string&) {
    return absl::FailedPreconditionError("wrong ELF class");
  });
  EXPECT_THAT(Detect(host).devices, IsEmpty());
}

}  // namespace
}  // namespace gputwin
