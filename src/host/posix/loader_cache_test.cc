#include "src/host/posix/loader_cache.h"

#include <cstdio>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/base/text.h"
#include "src/host/local_files.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;

TEST(LoaderCacheTest, FindsTheCLibraryInTheRealCache) {
  constexpr std::string_view kNames[] = {"libc.so.6"};
  const std::string cache = *ReadLocalFile("/etc/ld.so.cache", 1 << 26);
  EXPECT_THAT(posix::FindInLoaderCache(cache, kNames),
              ElementsAre(EndsWith("/libc.so.6")));
  EXPECT_THAT(posix::FindInLoaderCache(cache.substr(0, 100), kNames),
              IsEmpty());
}

TEST(LoaderCacheTest, FindsEveryLibraryThatLdconfigLists) {
  const std::string cache = *ReadLocalFile("/etc/ld.so.cache", 1 << 26);
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed.
  FILE* listing = popen("/sbin/ldconfig -p", "r");
  ASSERT_NE(listing, nullptr);
  int count = 0;
  for (char line[4096]; fgets(line, sizeof line, listing) != nullptr;) {
    // "libz.so.1 (libc6,x86-64) => /lib/x86_64-linux-gnu/libz.so.1"
    const std::vector<std::string_view> words = Split(line, " \t\n");
    if (words.size() != 4 || !words[1].ends_with("64)")) continue;
    ++count;
    EXPECT_THAT(posix::FindInLoaderCache(cache, {words.data(), 1}),
                testing::Contains(words[3]));
  }
  pclose(listing);
  EXPECT_GT(count, 10);
}

}  // namespace
}  // namespace gputwin
