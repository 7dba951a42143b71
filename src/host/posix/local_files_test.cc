#include "src/host/local_files.h"

#include <string>

#include "gtest/gtest.h"
#include "src/host/errors.h"
#include "src/host/test_folder.h"

namespace gputwin {
namespace {

TEST(MapFileTest, GivesTheBytesOfARegularFile) {
  const TestFolder folder;
  EXPECT_EQ(MapFile(folder.Write("a", "bytes")).value()->bytes(), "bytes");
  EXPECT_EQ(MapFile(folder.Write("empty", "")).value()->bytes(), "");
  EXPECT_EQ(MapFile(folder.path()).status(), OsError("EISDIR"));
}

TEST(ReadLocalFileTest, ReadsUpToTheLimit) {
  const TestFolder folder;
  const std::string path = folder.Write("a", "12345");
  EXPECT_EQ(ReadLocalFile(path, 5).value(), "12345");
  EXPECT_EQ(ReadLocalFile(path, 4).status(), OsError("EFBIG"));
}

}  // namespace
}  // namespace gputwin
