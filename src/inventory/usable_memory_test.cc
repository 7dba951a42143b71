#include "src/inventory/usable_memory.h"

#include "fakes/open_machine.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/inventory/inventory.h"

namespace gputwin {
namespace {

uint64_t UsableMib(const std::string& machine) {
  return Survey(*OpenMachine(machine).value())
             .devices.at(0)
             .facts.Get(fact::kUsableMemoryBytes)
             .value_or(0) >>
         20;
}

TEST(UsableMemoryTest, IsWhatAProgramGets) {
  EXPECT_EQ(UsableMib("h100-mig"), 40448);
  EXPECT_EQ(UsableMib("strix-halo"), 122880);
  EXPECT_EQ(UsableMib("gb10"), 122571);
  EXPECT_EQ(UsableMib("jetson-nano"), 3956);
  EXPECT_EQ(UsableMib("t4"), 15360 - 448);
}

TEST(UsableMemoryTest, IsUnknownUnderMigWithoutTheInstances) {
  Device gpu{Vendor::kNvidia};
  gpu.facts.Set(fact::kMig, true);
  gpu.facts.Set(fact::kMemoryBytes, 100);
  gpu.facts.Set(fact::kNvmlMemoryBytes, 100);
  SetUsableMemory(gpu);
  EXPECT_EQ(gpu.facts.Get(fact::kUsableMemoryBytes), std::nullopt);
}

}  // namespace
}  // namespace gputwin
