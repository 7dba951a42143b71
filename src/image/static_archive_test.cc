#include "src/image/static_archive.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/image/test_binaries.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using namespace std::string_view_literals;

TEST(StaticArchiveTest, ReadsLongNamesOfBsdAndGnuArchives) {
  EXPECT_THAT(Images("!<arch>\n" + Member("#1/5", "bsd: " + Gfx900()) +
                     Member("//", "gnu: /\n") + Member("/0", Gfx900())),
              ElementsAre("bsd: gfx900 (code object v4)",
                          "gnu: gfx900 (code object v4)"));
}

TEST(StaticArchiveTest, MemberOfOddSizeIsPadded) {
  const std::string file =
      "!<arch>\n" + Member("a.o/", "x") + Member("b.o/", "yz");
  const std::vector<ArchiveMember> members =
      ReadStaticArchive(Region(file)).value();
  ASSERT_EQ(members.size(), 2);
  EXPECT_EQ(members[1].name, "b.o");
  EXPECT_EQ(members[1].content.bytes(), "yz");
}

TEST(StaticArchiveTest, SymbolTableShowsACutBetweenMembers) {
  // One symbol, in the member at offset 76. The numbers are big-endian.
  const std::string start =
      "!<arch>\n" + Member("/", std::string("\0\0\0\1\0\0\0\x4c"sv));
  EXPECT_THAT(Images(start + Member("a.o/", "")), IsEmpty());
  EXPECT_THAT(Images(start),
              ElementsAre("at offset 76: the archive's last member needs 60 "
                          "bytes, but 0 are left"));
}

}  // namespace
}  // namespace gputwin
