#include "src/host/posix/rocm_folders.h"

#include <cstdlib>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/host/test_folder.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;

// Those inside the folder, relative to it.
std::vector<std::string> RocmFoldersIn(const TestFolder& folder) {
  std::vector<std::string> inside;
  for (const std::string& path : posix::RocmFolders()) {
    if (path.starts_with(folder / ""))
      inside.push_back(path.substr(folder.path().size() + 1));
  }
  return inside;
}

TEST(RocmFoldersTest, ReleasesOfAnInstallComeNewestFirst) {
  const TestFolder folder;
  for (const char* name : {"core-7.9", "core", "core-7.10", "share"})
    folder.Write(name, "");
  setenv("ROCM_PATH", folder.path().c_str(), 1);
  EXPECT_THAT(
      RocmFoldersIn(folder),
      ElementsAre("lib", "lib64", "core/lib", "core-7.10/lib", "core-7.9/lib"));
}

TEST(RocmFoldersTest, PipFolderCountsOnlyWhereThePackageIs) {
  const TestFolder folder;
  folder.Write("lib/python3.12/site-packages/_rocm_sdk_core/lib/a", "");
  folder.Write("lib/python3.13/site-packages/numpy/a", "");
  setenv("VIRTUAL_ENV", folder.path().c_str(), 1);
  EXPECT_THAT(RocmFoldersIn(folder),
              ElementsAre("lib/python3.12/site-packages/_rocm_sdk_core/lib"));
}

}  // namespace
}  // namespace gputwin
