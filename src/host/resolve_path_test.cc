#include "src/host/resolve_path.h"

#include <map>
#include <string>

#include "gtest/gtest.h"
#include "src/host/errors.h"

namespace gputwin {
namespace {

// The resolved path, or the error's name.
std::string Resolved(std::string_view path,
                     const std::map<std::string, std::string>& links = {},
                     bool follow_last = true) {
  const auto read_link = [&](const std::string& part) {
    return links.contains(part) ? std::optional(links.at(part)) : std::nullopt;
  };
  const absl::StatusOr<std::string> result =
      ResolvePath(path, read_link, follow_last);
  return result.value_or(std::string(OsErrorName(result.status())));
}

TEST(ResolvePathTest, RemovesDotsAndNeverLeavesTheRoot) {
  EXPECT_EQ(Resolved("a//./b/../c/"), "/a/c");
  EXPECT_EQ(Resolved("/../../a"), "/a");
  EXPECT_EQ(Resolved(""), "/");
}

TEST(ResolvePathTest, RelativeLinkCountsFromItsFolder) {
  EXPECT_EQ(Resolved("/a/link/x", {{"/a/link", "b"}}), "/a/b/x");
  EXPECT_EQ(Resolved("/a/link/x", {{"/a/link", "/b"}}), "/b/x");
}

TEST(ResolvePathTest, DotsAfterALinkLeaveItsTarget) {
  EXPECT_EQ(Resolved("/link/..", {{"/link", "/a/b"}}), "/a");
}

TEST(ResolvePathTest, LastLinkCanStay) {
  EXPECT_EQ(
      Resolved("/a/b", {{"/a", "c"}, {"/c/b", "d"}}, /*follow_last=*/false),
      "/c/b");
}

TEST(ResolvePathTest, HasTheLimitsOfLinux) {
  EXPECT_EQ(Resolved("/a", {{"/a", "b"}, {"/b", "a"}}), "ELOOP");
  EXPECT_EQ(Resolved(std::string(4097, 'x')), "ENAMETOOLONG");
}

}  // namespace
}  // namespace gputwin
