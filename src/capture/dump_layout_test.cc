#include "src/capture/dump_layout.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/archive.h"
#include "src/capture/dump_files.h"
#include "tools/testing/archives.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

constexpr char kGpu[] = "gfx_target_version 90010\n";

absl::StatusOr<DumpLayout> LayoutOf(const PackedFiles& members) {
  const StringMap<FileRecord> entries = ReadArchive(Tar(members)).value();
  return FindDumpLayout(*NewArchiveFiles(entries), "");
}

TEST(DumpLayoutTest, EachLevelFindsItsPlace) {
  const struct {
    const char* file;
    const char* place;
  } cases[] = {
      {"dump/sys/class/kfd/kfd/topology/nodes/1/properties", ""},
      {"dump/class/kfd/kfd/topology/nodes/1/properties", "/sys"},
      {"dump/topology/nodes/1/properties", "/sys/devices/virtual/kfd/kfd"},
      {"dump/nodes/1/properties", "/sys/devices/virtual/kfd/kfd/topology"},
      {"dump/1/properties", "/sys/devices/virtual/kfd/kfd/topology/nodes"},
      {"dump/properties", "/sys/devices/virtual/kfd/kfd/topology/nodes/0"}};
  for (const auto& [file, place] : cases) {
    EXPECT_THAT(LayoutOf({{file, kGpu}}).value().mounts,
                ElementsAre(Pair(place, "/dump")));
  }
}

TEST(DumpLayoutTest, PciDeviceIsPlacedByItsUevent) {
  EXPECT_THAT(LayoutOf({{"card/uevent", "PCI_SLOT_NAME=0000:03:00.0\n"}})
                  .value()
                  .mounts,
              ElementsAre(Pair("/sys/bus/pci/devices/0000:03:00.0", "/card")));
}

TEST(DumpLayoutTest, OtherFilesAreNoDump) {
  EXPECT_THAT(LayoutOf({{"nodes/1/properties", "colour red\n"}}).value().mounts,
              IsEmpty());
}

TEST(DumpLayoutTest, CopyIsAllowedAndASecondMachineIsNot) {
  EXPECT_EQ(
      LayoutOf({{"a/nodes/1/properties", kGpu}, {"b/nodes/1/properties", kGpu}})
          .status(),
      absl::OkStatus());
  EXPECT_EQ(
      LayoutOf({{"a/nodes/1/properties", kGpu},
                {"b/nodes/1/properties", "gfx_target_version 110000\n"}})
          .status(),
      absl::InvalidArgumentError(
          "it holds more than one machine (./a and ./b); give one of them"));
}

}  // namespace
}  // namespace gputwin
