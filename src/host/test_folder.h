// For tests that need real files.

#ifndef GPUTWIN_SRC_HOST_TEST_FOLDER_H_
#define GPUTWIN_SRC_HOST_TEST_FOLDER_H_

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "gtest/gtest.h"

namespace gputwin {

// A new, empty folder that is removed with this object.
class TestFolder {
 public:
  TestFolder() { EXPECT_NE(mkdtemp(path_.data()), nullptr) << path_; }
  TestFolder(const TestFolder&) = delete;
  TestFolder& operator=(const TestFolder&) = delete;
  ~TestFolder() { std::filesystem::remove_all(path_); }

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const {
    return path_ + "/" + name;
  }

  // Each makes the folders above the entry, and returns its path.
  std::string Write(const std::string& name, const std::string& content) const {
    std::ofstream(WithFolders(name)) << content;
    return *this / name;
  }
  std::string Link(const std::string& name, const std::string& target) const {
    std::filesystem::create_symlink(target, WithFolders(name));
    return *this / name;
  }

 private:
  std::filesystem::path WithFolders(const std::string& name) const {
    std::filesystem::path path = *this / name;
    std::filesystem::create_directories(path.parent_path());
    return path;
  }

  std::string path_ = testing::TempDir() + "folder-XXXXXX";
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_TEST_FOLDER_H_
