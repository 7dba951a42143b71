#include "src/capture/dump_files.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "src/host/errors.h"

namespace gputwin {
namespace {

using Kind = FileRecord::Kind;
using Records = StringMap<FileRecord>;

Records Entries() {
  return {{"/dump", {Kind::kDirectory}},
          {"/dump/a", {.content = "x"}},
          {"/dump/out", {Kind::kLink, "../other"}},
          {"/other", {.content = "y"}}};
}

DumpLayout Layout() {
  return {.mounts = {{"/sys/real", "/dump"}}, .links = {{"/sys/link", "real"}}};
}

TEST(ArchiveFilesTest, WhatIsMissingIsNotRecorded) {
  const Records entries = Entries();
  const auto files = NewArchiveFiles(entries);
  EXPECT_EQ(files->List("/").value(),
            (std::vector<std::string>{"dump", "other"}));
  EXPECT_EQ(files->Read("/dump/out").value(), "y");
  EXPECT_EQ(files->Read("/dump/b").status(), NotRecorded());
}

TEST(MountedFilesTest, FolderStandsInItsPlaceAndNoLinkLeavesIt) {
  const Records entries = Entries();
  const auto archive = NewArchiveFiles(entries);
  const auto files = NewMountedFiles(*archive, Layout());
  EXPECT_EQ(files->List("/sys").value(),
            (std::vector<std::string>{"link", "real"}));
  EXPECT_EQ(files->Read("/sys/link/a").value(), "x");
  EXPECT_EQ(files->Read("/sys/real/out").status(), NotRecorded());
}

TEST(MoveIntoPlaceTest, DropsWhatHasNoPlace) {
  EXPECT_EQ(MoveIntoPlace(Entries(), Layout()),
            (Records{{"/sys", {Kind::kDirectory}},
                     {"/sys/link", {Kind::kLink, "real"}},
                     {"/sys/real", {Kind::kDirectory}},
                     {"/sys/real/a", {.content = "x"}},
                     {"/sys/real/out", {Kind::kLink, "../other"}}}));
}

}  // namespace
}  // namespace gputwin
