#include "src/report/table.h"

#include <gtest/gtest.h>

namespace gputwin {
namespace {

TEST(TableTest, AlignsByCharactersAndDropsEmptyLastCells) {
  Table table({"name", "size"});
  table.AddRow({"é", "1"});
  table.AddRow({"longer", ""});
  EXPECT_EQ(table.Render(false, " "), " name    size\n é       1\n longer\n");
}

TEST(TableTest, VeryWideCellDoesNotWidenItsColumn) {
  Table table;
  table.AddRow({std::string(61, 'x'), "a"});
  table.AddRow({"y", "b"});
  EXPECT_EQ(table.Render(false), std::string(61, 'x') + "  a\ny  b\n");
}

TEST(TableTest, OnlyItsOwnColoursReachTheTerminal) {
  Table table;
  table.AddRow({"\x1b[2J", "ok"}, kGreen);
  EXPECT_EQ(table.Render(true), "\\x1b[2J  \x1b[32mok\x1b[0m\n");
}

}  // namespace
}  // namespace gputwin
