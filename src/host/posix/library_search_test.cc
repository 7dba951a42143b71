#include "src/host/posix/library_search.h"

#include <cstdlib>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/host/posix/seams.h"
#include "src/host/test_folder.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;

constexpr std::string_view kNames[] = {
    "libgputwin_test.so.2", "libgputwin_test.so.1", "libgputwin_test.so"};

class LibrarySearchTest : public testing::Test {
 protected:
  LibrarySearchTest() {
    setenv("LD_LIBRARY_PATH", (folder_ / "a:" + folder_ / "b").c_str(), 1);
    setenv("ROCM_PATH", (folder_ / "rocm").c_str(), 1);
  }

  const TestFolder folder_;
  const posix::Loader loader_;
};

TEST_F(LibrarySearchTest, TakesVersionedNamesFromEachFolderInTurn) {
  const std::string first = folder_.Write("a/libgputwin_test.so.1", "");
  const std::string second = folder_.Write("b/libgputwin_test.so.2", "");
  const std::string in_rocm =
      folder_.Write("rocm/lib/libgputwin_test.so.2", "");
  folder_.Write("a/libgputwin_test.so", "");
  EXPECT_THAT(loader_.Find(kNames, false).value(), ElementsAre(first, second));
  EXPECT_THAT(loader_.Find(kNames, true).value(),
              ElementsAre(first, second, in_rocm));
}

TEST_F(LibrarySearchTest, BareNameCountsWhereThereIsNoOther) {
  const std::string bare = folder_.Write("a/libgputwin_test.so", "");
  EXPECT_THAT(loader_.Find(kNames, false).value(), ElementsAre(bare));
}

TEST_F(LibrarySearchTest, FileIsFoundOnceAndHasManyPaths) {
  const std::string file = folder_.Write("a/libgputwin_test.so.1", "");
  const std::string bare = folder_.Link("b/libgputwin_test.so", file);
  const std::string in_rocm =
      folder_.Link("rocm/lib/libgputwin_test.so.1", file);
  EXPECT_THAT(loader_.Find(kNames, true).value(), ElementsAre(file));
  EXPECT_THAT(posix::EveryPathOfLibrary(kNames, true),
              ElementsAre(file, bare, in_rocm));
}

}  // namespace
}  // namespace gputwin
