#include "fakes/sandbox/tree.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "src/host/errors.h"
#include "src/host/local_files.h"
#include "src/host/test_folder.h"

namespace gputwin::sandbox {
namespace {

using namespace std::string_view_literals;
using Names = std::vector<std::string>;

TEST(IsNormalPathTest, RefusesWhatCouldLeadElsewhere) {
  EXPECT_TRUE(IsNormalPath("/a/..b"));
  for (const std::string_view path :
       {""sv, "/"sv, "a"sv, "/a/"sv, "//a"sv, "/./a"sv, "/a/.."sv, "/a\0b"sv})
    EXPECT_FALSE(IsNormalPath(path)) << path;
}

TEST(TreeTest, MakesTheFoldersAboveAndKeepsTheFirstEntry) {
  const TestFolder folder;
  Tree tree(folder.path());
  tree.File("/a/b/c", "first");
  tree.File("/a/b/c", "second");
  EXPECT_EQ(tree.status(), absl::OkStatus());
  EXPECT_EQ(LocalFiles().Read(folder / "a/b/c").value(), "first");
}

TEST(TreeTest, WritesNothingThroughALink) {
  const TestFolder folder;
  const TestFolder outside;
  Tree tree(folder.path());
  tree.Link("/link", outside.path());
  tree.File("/link/a", "x");
  EXPECT_EQ(tree.status(), absl::OkStatus());
  EXPECT_EQ(LocalFiles().List(outside.path()).value(), Names());
}

TEST(TreeTest, KnowsWhetherAnEntryIsToDenyAccess) {
  const TestFolder folder;
  Tree tree(folder.path());
  tree.File("/a", "");
  EXPECT_FALSE(tree.has_denied());
  tree.File("/b", "", 0);
  EXPECT_TRUE(tree.has_denied());
}

TEST(TreeTest, FirstFailureStaysAndStopsTheRest) {
  const TestFolder folder;
  folder.Write("a", "");
  Tree tree(folder.path());
  tree.File("/a", "");
  tree.File("/b", "");
  EXPECT_EQ(tree.status(),
            absl::FailedPreconditionError(folder / "a: File exists"));
  EXPECT_EQ(LocalFiles().List(folder.path()).value(), Names{"a"});
}

}  // namespace
}  // namespace gputwin::sandbox
