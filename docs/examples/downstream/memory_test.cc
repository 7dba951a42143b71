#include "fakes/machine_test.h"
#include "src/inventory/inventory.h"

using MemoryTest = gputwin::MachineTest;
GPUTWIN_ON_MACHINES(MemoryTest, "mi300x:8", "h100", "rx7900xtx");

TEST_P(MemoryTest, TheModelFitsOnEveryGpu) {
  constexpr uint64_t kModelBytes = 20'000'000'000;
  const gputwin::Inventory inventory = gputwin::Survey(host());
  ASSERT_FALSE(inventory.devices.empty());
  for (const gputwin::Device& gpu : inventory.devices) {
    EXPECT_GT(gpu.facts.Get(gputwin::fact::kMemoryBytes), kModelBytes);
  }
}
