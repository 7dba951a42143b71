#include "src/base/printable.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(PrintableTest, KeepsTextOfAnyLanguage) {
  EXPECT_EQ(Printable("Radeon™ 显卡"), "Radeon™ 显卡");
}

TEST(PrintableTest, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("a\n\x1b[2J"), "a\\x0a\\x1b[2J");
  EXPECT_EQ(Printable("\xc2\x9b"), "\\xc2\\x9b");
}

TEST(PrintableTest, EscapesBytesThatAreNotUtf8) {
  EXPECT_EQ(Printable("\xff\xe2\x84"), "\\xff\\xe2\\x84");
  EXPECT_EQ(Utf8Length("\xe2\x84"), 0);
  EXPECT_EQ(Utf8Length("™x"), 3);
}

}  // namespace
}  // namespace gputwin
