#include "src/host/version.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(VersionTest, IsTheFirstRunOfDottedNumbers) {
  EXPECT_EQ(VersionIn("rocm-6.10.2-1"), (Version{6, 10, 2}));
  EXPECT_EQ(VersionIn("rocm"), Version());
}

TEST(VersionTest, VersionsCompareByNumber) {
  EXPECT_GT(VersionIn("rocm-6.10.0"), VersionIn("rocm-6.9.3-1"));
}

TEST(VersionTest, MajorOfALibraryIgnoresDigitsInItsName) {
  EXPECT_EQ(MajorOfLibrary("libamdhip64.so.6.3"), 6);
  EXPECT_EQ(MajorOfLibrary("libamdhip64.so"), std::nullopt);
}

}  // namespace
}  // namespace gputwin
