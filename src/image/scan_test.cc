#include "src/image/scan.h"

#include <random>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/image/test_binaries.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(ScanTest, TextIsNoBinary) {
  for (const char* text : {"MZ is a prefix", "CCOB is a magic",
                           ".version \"01.01\"", "// .version 8.0"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ScanBinary(text).status())) << text;
  }
}

TEST(ScanTest, ContainersMayHaveOnlyZerosBetweenThem) {
  const std::string bundle =
      Bundle("hipv4-amdgcn-amd-amdhsa--gfx900", Gfx900());
  EXPECT_THAT(
      Images(bundle + Le(0, 8) + bundle),
      ElementsAre("gfx900 (code object v4)", "gfx900 (code object v4)"));
  EXPECT_THAT(Images(bundle + "junk"),
              ElementsAre(StartsWith("at offset 151: expected a bundle")));
}

TEST(ScanTest, FileWithoutSectionsIsSearched) {
  EXPECT_THAT(Images(ElfHeader(62, 0, 0, 0) + "anything" +
                     Bundle("hipv4-amdgcn-amd-amdhsa--gfx900", Gfx900())),
              ElementsAre("gfx900 (code object v4)"));
}

TEST(ScanTest, DamageGivesImagesOrAnOffset) {
  const std::string whole =
      "!<arch>\n" +
      Member("a.o/", Bundle("hipv4-amdgcn-amd-amdhsa--gfx900", Gfx900()));
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 5000; ++round) {
    std::string bytes = whole;
    bytes[8 + random() % (whole.size() - 8)] = static_cast<char>(random());
    const absl::StatusOr<Units> units = ScanBinary(bytes);
    if (!units.ok()) {
      ASSERT_THAT(std::string(units.status().message()),
                  HasSubstr("at offset "));
    }
  }
}

}  // namespace
}  // namespace gputwin
