#include "src/host/rooted_files.h"

#include <sys/stat.h>

#include <string>

#include "gtest/gtest.h"
#include "src/host/errors.h"
#include "src/host/local_files.h"
#include "src/host/test_folder.h"

namespace gputwin {
namespace {

TEST(RootedFilesTest, LinksOfARecordedRootStayInsideIt) {
  const TestFolder folder;
  const std::string outside = folder.Write("secret", "outside");
  folder.Write("machine/secret", "inside");
  folder.Link("machine/up", "../../../secret");
  folder.Link("machine/absolute", "/secret");
  folder.Link("machine/escape", outside);
  folder.Link("machine/loop", "loop");
  const auto files = NewRootedFileSystem(LocalFiles(), folder / "machine");
  EXPECT_EQ(files->Read("/up").value(), "inside");
  EXPECT_EQ(files->Read("/absolute").value(), "inside");
  EXPECT_EQ(files->Read("/../secret").value(), "inside");
  EXPECT_EQ(files->Read("/escape").status(), NotRecorded());
  EXPECT_EQ(files->Read("/loop").status(), OsError("ELOOP"));
}

TEST(RootedFilesTest, RecordedRootOpensNoPipe) {
  const TestFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_EQ(
      NewRootedFileSystem(LocalFiles(), folder.path())->Read("/pipe").status(),
      NotRecorded());
}

TEST(RootedFilesTest, CopyTellsNothingOfModesOrAccess) {
  const TestFolder folder;
  folder.Write("dev/kfd", "");
  const auto files = NewRootedFileSystem(LocalFiles(), folder.path());
  EXPECT_EQ(files->Stat("/dev/kfd").value().mode, std::nullopt);
  EXPECT_EQ(files->CheckAccess("/dev/kfd"), NotRecorded());
}

}  // namespace
}  // namespace gputwin
