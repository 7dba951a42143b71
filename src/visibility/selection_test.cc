#include <string>
#include <vector>

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/abi/level_zero.h"
#include "src/inventory/inventory.h"
#include "src/visibility/visibility.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;
using visibility::Rocm;
using visibility::SelectForCuda;
using visibility::SelectForHip;
using visibility::SelectForLevelZero;
using visibility::SelectForRocr;

std::vector<std::string> Uuids() {
  return {"GPU-aa01", "GPU-aa02", "GPU-bb03"};
}

// Each selection below is its indices, its bad entry and whether that is fatal.

TEST(RocrSelectionTest, TakesIndicesAndUuidsInAnyCaseWithSpaces) {
  EXPECT_THAT(SelectForRocr(" gpu-BB , 0x1,", Uuids()),
              FieldsAre(ElementsAre(2, 1), std::nullopt, false));
}

TEST(RocrSelectionTest, StopsAtARepeatedOrAmbiguousEntry) {
  EXPECT_THAT(SelectForRocr("1,1,0", Uuids()),
              FieldsAre(ElementsAre(1), "1", false));
  EXPECT_THAT(SelectForRocr("2,GPU-aa,0", Uuids()),
              FieldsAre(ElementsAre(2), "GPU-aa", false));
}

TEST(RocrSelectionTest, EmptyEntryIsFatal) {
  EXPECT_THAT(SelectForRocr("0,,1", Uuids()), FieldsAre(IsEmpty(), "", true));
}

TEST(HipSelectionTest, SkipsARepeatAndStopsAtAnyOtherSpelling) {
  for (const std::string bad : {"01", " 1", "+1", "-1", "3", "4294967297"}) {
    EXPECT_THAT(SelectForHip("2,2,0," + bad + ",1", Uuids(), Rocm::kRocm6),
                FieldsAre(ElementsAre(2, 0), bad, false));
  }
}

TEST(HipSelectionTest, TakesTheFirstGpuOfAUuidFromRocm6On) {
  EXPECT_THAT(SelectForHip("GPU-aa", Uuids(), Rocm::kRocm6).indices,
              ElementsAre(0));
  EXPECT_THAT(SelectForHip("GPU-aa", Uuids(), Rocm::kRocm5).indices, IsEmpty());
}

TEST(CudaSelectionTest, IndicesAndUuidsDoNotMix) {
  EXPECT_THAT(SelectForCuda("GPU-bb,0", Uuids()),
              FieldsAre(ElementsAre(2), "0", false));
}

TEST(CudaSelectionTest, RepeatIsFatal) {
  EXPECT_THAT(SelectForCuda("1,0,1", Uuids()), FieldsAre(IsEmpty(), "1", true));
}

TEST(AffinityMaskTest, AnEntryMayNameOnlyATileThatTheDeviceHas) {
  EXPECT_THAT(SelectForLevelZero("2.1,0.0,0.1", 3, 2),
              FieldsAre(ElementsAre(0, 2), std::nullopt, false));
  EXPECT_THAT(SelectForLevelZero("0.2,1.0.0,2", 3, 2),
              FieldsAre(ElementsAre(2), "0.2", false));
  EXPECT_THAT(SelectForLevelZero("0.0,1", 3, 0),
              FieldsAre(ElementsAre(1), "0.0", false));
}

Snapshot Cards(const char* name, int count) {
  return MachineBuilder().AddGpu(name, {.count = count}).Build();
}

// The PCI bus of each GPU that a program gets. The first card is on bus 3.
std::vector<int> Visible(Snapshot machine, const char* mode, const char* mask) {
  if (mode) (*machine.environment)["ZE_FLAT_DEVICE_HIERARCHY"] = mode;
  if (mask) (*machine.environment)["ZE_AFFINITY_MASK"] = mask;
  const Inventory inventory =
      Detect(SimulatedHost(std::move(machine)), {.visible = true});
  std::vector<int> buses;
  buses.reserve(inventory.devices.size());
  for (const Device& gpu : inventory.devices)
    buses.push_back(std::stoi(gpu.pci_address().substr(5, 2), nullptr, 16));
  return buses;
}

TEST(HierarchyTest, PonteVecchioIsFlatByDefault) {
  const Snapshot machine = Cards("max1100", 2);
  for (const char* flat :
       {static_cast<const char*>(nullptr), "FLAT", "COMBINED", "composite"}) {
    EXPECT_THAT(Visible(machine, flat, "0.0"), IsEmpty());
    EXPECT_THAT(Visible(machine, flat, "0.0,1"), ElementsAre(4));
  }
  EXPECT_THAT(Visible(machine, "COMPOSITE", "0.0,1.1"), ElementsAre(3));
}

TEST(HierarchyTest, OtherGpusAreCompositeByDefault) {
  const Snapshot machine = Cards("b580", 2);
  EXPECT_THAT(Visible(machine, nullptr, "0.1,1.0"), ElementsAre(4));
  EXPECT_THAT(Visible(machine, "FLAT", "1.0"), IsEmpty());
  EXPECT_THAT(Visible(machine, "COMBINED", "1.0"), IsEmpty());
}

TEST(HierarchyTest, CompositeJoinsTheTilesOfACard) {
  Snapshot machine = Cards("max1100", 2);
  std::vector<Answers>& tiles = machine.libraries["level_zero"].listing.devices;
  tiles = {tiles[0], tiles[0], tiles[1], tiles[1]};
  EXPECT_THAT(Visible(machine, "FLAT", "1"), ElementsAre(3));
  EXPECT_THAT(Visible(machine, "COMPOSITE", nullptr), ElementsAre(3, 4));
  EXPECT_THAT(Visible(machine, "COMPOSITE", "0.2,1.1"), ElementsAre(4));
}

TEST(HierarchyTest, ACardThatWasRecordedWholeKeepsItsSecondTile) {
  Snapshot machine = Cards("max1100", 1);
  std::string& properties =
      machine.libraries["level_zero"]
          .listing.devices[0][abi::ze::kGetProperties.name]
          .data;
  properties[offsetof(abi::ze::DeviceProperties, numSlices)] *= 2;
  EXPECT_THAT(Visible(machine, "COMPOSITE", "0.1"), ElementsAre(3));
}

}  // namespace
}  // namespace gputwin
