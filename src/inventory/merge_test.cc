#include "src/inventory/merge.h"

#include <vector>

#include "fakes/matchers.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;

// An empty text is an unknown fact.
Device Gpu(const std::string& target, const std::string& address = "",
           const std::string& uuid = "", Basis basis = Basis::kRead) {
  Device gpu;
  gpu.facts.Set(fact::kTarget, target, basis);
  if (!address.empty()) gpu.facts.Set(fact::kPciAddress, address);
  if (!uuid.empty()) gpu.facts.Set(fact::kUuid, uuid);
  return gpu;
}

using Devices = std::vector<Device>;

TEST(MatchDevicesTest, UuidCountsBeforeTheAddress) {
  EXPECT_THAT(MatchDevices(Devices{Gpu("gfx90a", "0000:03:00.0", "GPU-1"),
                                   Gpu("gfx90a", "0000:04:00.0", "GPU-2")},
                           Devices{Gpu("gfx90a", "0000:03:00.0", "GPU-2")}),
              ElementsAre(1));
}

TEST(MatchDevicesTest, DomainCountsOnlyWhereBothHaveOne) {
  EXPECT_THAT(MatchDevices(Devices{Gpu("gfx90a", "0001:03:00.0")},
                           Devices{Gpu("gfx90a", "0002:03:00.0"),
                                   Gpu("gfx90a", "03:00.0")}),
              ElementsAre(std::nullopt, 0));
}

TEST(MatchDevicesTest, GpusWithoutIdsGoByTargetAndOrder) {
  EXPECT_THAT(
      MatchDevices(Devices{Gpu("gfx90a"), Gpu("gfx1100")},
                   Devices{Gpu("gfx1100"), Gpu("gfx90a"), Gpu("gfx90a")}),
      ElementsAre(1, 0, std::nullopt));
}

TEST(MergeIntoTest, FirstSourceIsBelievedAndTheOtherReported) {
  Devices devices = {Gpu("gfx90a", "0000:03:00.0")};
  std::vector<Finding> findings;
  MergeInto(devices, {.devices = {Gpu("gfx942", "0000:03:00.0", "GPU-1")}},
            findings);
  EXPECT_THAT(devices, ElementsAre(AllOf(HasTarget("gfx90a"),
                                         HasFact(fact::kUuid, "GPU-1"))));
  EXPECT_THAT(findings,
              ElementsAre(Field(&Finding::severity, Severity::kWarning)));
}

TEST(MergeIntoTest, ReadFactReplacesAnInferredOne) {
  Devices devices = {Gpu("gfx90a", "0000:03:00.0", "", Basis::kInferred)};
  std::vector<Finding> findings;
  MergeInto(devices, {.devices = {Gpu("gfx942", "0000:03:00.0")}}, findings);
  EXPECT_THAT(devices, ElementsAre(HasTarget("gfx942")));
  EXPECT_THAT(findings,
              ElementsAre(Field(&Finding::severity, Severity::kNote)));
}

TEST(AssignUidsTest, UsesTheUuidOrElseTheNumberWithinTheVendor) {
  Devices devices = {Gpu("gfx90a", "", "GPU-1"), Gpu("sm_90", "", "GPU-ab-cd"),
                     Gpu("gfx90a")};
  devices[1].vendor = Vendor::kNvidia;
  AssignUids(devices);
  EXPECT_THAT(devices, ElementsAre(HasFact(fact::kUid, "AMDGPU-GPU-1"),
                                   HasFact(fact::kUid, "CUDA-abcd"),
                                   HasFact(fact::kUid, "AMDGPU-1")));
}

}  // namespace
}  // namespace gputwin
