#include "fakes/snapshot_files.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "src/host/errors.h"

namespace gputwin {
namespace {

using Kind = FileRecord::Kind;

TEST(SnapshotFilesTest, UnmentionedFileIsAbsentOnlyInAClosedSnapshot) {
  EXPECT_EQ(SnapshotFiles(Snapshot()).Read("/a").status(), NotRecorded());
  EXPECT_EQ(SnapshotFiles(Snapshot{.closed = true}).Read("/a").status(),
            OsError("ENOENT"));
}

TEST(SnapshotFilesTest, WhatStandsAboveAPathExplainsIt) {
  const Snapshot machine{
      .files = {{"/absent", {.error = "ENOENT"}},
                {"/denied", {.kind = Kind::kDirectory, .error = "EACCES"}},
                {"/file", {}}}};
  const SnapshotFiles files(machine);
  EXPECT_EQ(files.Read("/absent/a").status(), OsError("ENOENT"));
  EXPECT_EQ(files.Read("/denied/a").status(), OsError("EACCES"));
  EXPECT_EQ(files.Read("/file/a").status(), OsError("ENOTDIR"));
}

TEST(SnapshotFilesTest, FolderListsEachNameOnceAndNoAbsence) {
  const Snapshot machine{.files = {{"/a", {Kind::kDirectory}},
                                   {"/a-b", {}},
                                   {"/a/x", {}},
                                   {"/a/y", {}},
                                   {"/c/x", {.error = "ENOENT"}}}};
  EXPECT_EQ(SnapshotFiles(machine).List("/").value(),
            (std::vector<std::string>{"a", "a-b"}));
}

TEST(SnapshotFilesTest, AllButReadLinkFollowLinks) {
  const Snapshot machine{
      .files = {{"/a", {.content = "x"}}, {"/link", {Kind::kLink, "a"}}}};
  const SnapshotFiles files(machine);
  EXPECT_EQ(files.Read("/link").value(), "x");
  EXPECT_EQ(files.ReadLink("/link").value(), "a");
  EXPECT_EQ(files.ReadLink("/a").status(), OsError("EINVAL"));
}

TEST(SnapshotFilesTest, NodeAnswersOnlyWhatWasTried) {
  const Snapshot machine{
      .files = {{"/allowed", {.kind = Kind::kDevice, .access_error = ""}},
                {"/busy", {.kind = Kind::kDevice, .open_error = "EBUSY"}}}};
  const SnapshotFiles files(machine);
  EXPECT_EQ(files.CheckAccess("/allowed"), absl::OkStatus());
  EXPECT_EQ(files.CheckOpen("/allowed"), NotRecorded());
  EXPECT_EQ(files.CheckOpen("/busy"), OsError("EBUSY"));
}

}  // namespace
}  // namespace gputwin
