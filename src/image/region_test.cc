#include "src/image/region.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kBytes =
    "\x01\x02\x03\x04"
    "ab\0c"sv;

TEST(RegionTest, NumbersAreLittleEndianAndZeroPastTheEnd) {
  const Region region(kBytes.substr(0, 4));
  EXPECT_EQ(region.U32(0), 0x04030201);
  EXPECT_EQ(region.U32(2), 0x0403);
  EXPECT_EQ(region.U64(UINT64_MAX), 0);
}

TEST(RegionTest, TextEndsAtANulOrTheLimit) {
  EXPECT_EQ(Region(kBytes).Text(4), "ab");
  EXPECT_EQ(Region(kBytes).Text(4, 1), "a");
  EXPECT_EQ(Region(kBytes).Text(99), "");
}

TEST(RegionTest, ErrorsCountFromTheStartOfTheFile) {
  const Region part = Region(kBytes, 100).Slice(4, 4, "a part").value();
  EXPECT_EQ(part.Slice(1, 4, "a name").status(),
            absl::DataLossError(
                "at offset 105: a name needs 4 bytes, but 3 are left"));
  EXPECT_EQ(part.Slice(6, 0, "a name").status(),
            absl::DataLossError(
                "at offset 108: the data ends 2 bytes before a name"));
}

TEST(RegionTest, TableWhoseSizeOverflowsDoesNotFit) {
  EXPECT_EQ(Region(kBytes).Table(0, 2, 4, "a table").value().size(), 8);
  EXPECT_FALSE(Region(kBytes).Table(0, uint64_t{1} << 62, 4, "a table").ok());
}

}  // namespace
}  // namespace gputwin
