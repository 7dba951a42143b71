#include "src/base/uuid.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

constexpr char kText[] = "30313233-3435-3637-3839-6162636465ff";
constexpr char kBytes[] = "0123456789abcde\xff";

TEST(UuidTest, SpellsBytesInGroups) { EXPECT_EQ(FormatUuid(kBytes), kText); }

TEST(UuidTest, ReadsOnlyAWholeUuid) {
  const std::string text = kText;
  EXPECT_EQ(ParseUuid(text), kBytes);
  EXPECT_EQ(ParseUuid(text + "0"), std::nullopt);
  EXPECT_EQ(ParseUuid(text.substr(0, 35)), std::nullopt);
  EXPECT_EQ(ParseUuid("x" + text.substr(1)), std::nullopt);
  EXPECT_EQ(ParseUuid("303132333435363738396162636465ff"), std::nullopt);
}

}  // namespace
}  // namespace gputwin
