#include "src/capture/archive.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/testing/archives.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;
using Kind = FileRecord::Kind;
using Records = StringMap<FileRecord>;

TEST(ReadArchiveTest, GivesAbsolutePathsWithTheirFolders) {
  EXPECT_EQ(ReadArchive(Tar({{"./a/b", "x"}})).value(),
            (Records{{"/a", {Kind::kDirectory}}, {"/a/b", {.content = "x"}}}));
}

TEST(ReadArchiveTest, NoNameLeadsAboveTheTop) {
  EXPECT_EQ(ReadArchive(Tar({{"../../a", "x"}})).value(),
            (Records{{"/a", {.content = "x"}}}));
}

TEST(ReadArchiveTest, TarThatStopsBetweenMembersIsCut) {
  EXPECT_EQ(
      ReadArchive(Tar({{"a", "x"}, {"b", "y"}}).substr(0, 1024)).status(),
      absl::DataLossError("damaged archive near byte 1024 after /a: it is cut "
                          "short, since tar's end mark is missing"));
}

TEST(ReadArchiveTest, SecondMachineIsRefused) {
  const std::string tar = Tar({{"a", "x"}});
  EXPECT_THAT(ReadArchive(tar + tar).status().ToString(),
              HasSubstr("more members follow tar's end mark"));
  EXPECT_THAT(
      ReadArchive(Tar({{"device", "1"}, {"device", "2"}})).status().ToString(),
      HasSubstr("./device is in it twice, and differs"));
}

}  // namespace
}  // namespace gputwin
