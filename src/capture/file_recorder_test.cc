#include "src/capture/file_recorder.h"

#include "fakes/snapshot_files.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using Kind = FileRecord::Kind;
using Records = StringMap<FileRecord>;

class FileRecorderTest : public testing::Test {
 protected:
  Snapshot machine_{.closed = true};
  const SnapshotFiles files_{machine_};
  Records records_;
  FileRecorder recorder_{files_, records_};
};

TEST_F(FileRecorderTest, FileBringsTheLinksOnItsWay) {
  machine_.files = {{"/link", {Kind::kLink, "real"}},
                    {"/real/a", {.content = "x"}},
                    {"/real/b", {}}};
  EXPECT_EQ(recorder_.File("/link/a"), "x");
  EXPECT_EQ(records_, (Records{{"/link", {Kind::kLink, "real"}},
                               {"/real/a", {.content = "x"}}}));
}

TEST_F(FileRecorderTest, AbsenceIsRecordedWhereItStarts) {
  recorder_.File("/a/b/c");
  EXPECT_EQ(records_, (Records{{"/a", {.error = "ENOENT"}}}));
}

TEST_F(FileRecorderTest, GapInARecordingStaysAGap) {
  machine_.closed = false;
  recorder_.File("/a");
  EXPECT_EQ(records_, Records());
}

TEST_F(FileRecorderTest, PresenceAndLinkTakeNoContent) {
  machine_.files = {{"/a", {.content = "x"}},
                    {"/b", {.content = "y"}},
                    {"/link", {Kind::kLink, "b"}}};
  EXPECT_TRUE(recorder_.Presence("/a"));
  recorder_.Link("/link");
  EXPECT_EQ(records_, (Records{{"/a", {}}, {"/link", {Kind::kLink, "b"}}}));
}

TEST_F(FileRecorderTest, TreeStopsAtItsDepth) {
  machine_.files = {{"/t/a", {.content = "x"}}, {"/t/deep/b", {}}};
  recorder_.Tree("/t", 1);
  EXPECT_EQ(records_, (Records{{"/t/a", {.content = "x"}}}));
}

}  // namespace
}  // namespace gputwin
