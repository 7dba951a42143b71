#include <sys/stat.h>

#include <set>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "src/host/errors.h"
#include "src/host/posix/seams.h"
#include "src/host/test_folder.h"

namespace gputwin {
namespace {

TEST(FilesTest, OversizedFileIsRefused) {
  const TestFolder folder;
  const std::string largest(FileSystem::kMaxFileSize, 'x');
  EXPECT_TRUE(posix::Files().Read(folder.Write("a", largest)).value() ==
              largest);
  EXPECT_EQ(posix::Files().Read(folder.Write("b", largest + "x")).status(),
            OsError("EFBIG"));
}

TEST(FilesTest, PipeWithoutAWriterDoesNotHang) {
  const TestFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_EQ(posix::Files().Read(folder / "pipe").value(), "");
}

TEST(FilesTest, ListsEveryNameOfALargeFolder) {
  const TestFolder folder;
  std::set<std::string> written;
  for (int i = 0; i < 500; ++i) {
    folder.Write(std::to_string(i), "");
    written.insert(std::to_string(i));
  }
  const std::vector<std::string> names =
      posix::Files().List(folder.path()).value();
  EXPECT_EQ(std::set(names.begin(), names.end()), written);
}

}  // namespace
}  // namespace gputwin
