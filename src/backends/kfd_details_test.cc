#include "src/backends/kfd_details.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;

Device DetailsOf(const StringMap<std::string>& files) {
  const SimulatedHost host(WithFiles("/node/", files));
  Device device;
  ProbeResult result;
  ReadKfdDetails(host.files(), "/node",
                 KfdProperties("simd_count 416\nsimd_per_cu 4\n"), device,
                 result);
  return device;
}

TEST(KfdDetailsTest, MemoryIsTheSumOfTheBanksThatAreNotOnTheChip) {
  EXPECT_THAT(
      DetailsOf({{"mem_banks/0/properties", "heap_type 1\nsize_in_bytes 100\n"},
                 {"mem_banks/1/properties", "heap_type 2\nsize_in_bytes 20\n"},
                 {"mem_banks/2/properties", "heap_type 4\nsize_in_bytes 3\n"}}),
      AllOf(HasFact(fact::kMemoryBytes, 120),
            HasFact(fact::kComputeUnits, 104)));
}

TEST(KfdDetailsTest, InstructionCacheIsPassedOver) {
  const Device device =
      DetailsOf({{"caches/0/properties", "level 1\ntype 10\nsize 32\n"},
                 {"caches/1/properties", "level 1\ntype 9\nsize 16\n"}});
  EXPECT_EQ(device.facts.Number("kfd.l1_cache_kib"), 16);
}

TEST(KfdDetailsTest, BandwidthOfZeroIsUnknown) {
  EXPECT_THAT(DetailsOf({{"io_links/0/properties",
                          "type 11\nnode_to 3\nweight 15\nmax_bandwidth 0\n"}})
                  .links,
              ElementsAre(testing::FieldsAre("xGMI", 3, 15, std::nullopt)));
}

}  // namespace
}  // namespace gputwin
