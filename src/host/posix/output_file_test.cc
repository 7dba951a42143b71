#include <sys/stat.h>

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "src/host/errors.h"
#include "src/host/local_files.h"
#include "src/host/test_folder.h"

namespace gputwin {
namespace {

TEST(WriteFileAtomicallyTest, ReplacesTheFileAndKeepsItsMode) {
  const TestFolder folder;
  const std::string path = folder.Write("a", "old and long");
  ASSERT_EQ(chmod(path.c_str(), 0640), 0);
  EXPECT_EQ(WriteFileAtomically(path, "new"), absl::OkStatus());
  EXPECT_EQ(LocalFiles().Read(path).value(), "new");
  EXPECT_EQ(LocalFiles().Stat(path).value().mode, 0640);
  EXPECT_EQ(LocalFiles().List(folder.path()).value(),
            std::vector<std::string>{"a"});
}

TEST(WriteFileAtomicallyTest, LinkStaysAndItsTargetIsWritten) {
  const TestFolder folder;
  const std::string link = folder.Link("link", "target");
  EXPECT_EQ(WriteFileAtomically(link, "new"), absl::OkStatus());
  EXPECT_EQ(LocalFiles().ReadLink(link).value(), "target");
  EXPECT_EQ(LocalFiles().Read(folder / "target").value(), "new");
}

TEST(WriteFileAtomicallyTest, MissingFolderIsAnError) {
  const TestFolder folder;
  EXPECT_EQ(WriteFileAtomically(folder / "missing/a", ""), OsError("ENOENT"));
}

}  // namespace
}  // namespace gputwin
