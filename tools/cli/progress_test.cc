#include "tools/cli/progress.h"

#include <gtest/gtest.h>

#include "tools/cli/test_console.h"

namespace gputwin {
namespace {

TEST(ProgressTest, IsWrittenOverOnATerminal) {
  TestConsole console;
  console.is_terminal = true;
  Progress progress(console, 3, /*is_json=*/false);
  progress.NextFile();
  progress.Clear();
  EXPECT_EQ(console.error,
            "\rreading file 1 of 3\r" + std::string(20, ' ') + "\r");
}

TEST(ProgressTest, StaysOutOfAPipeAndOfJson) {
  TestConsole console;
  Progress(console, 3, /*is_json=*/false).NextFile();
  console.is_terminal = true;
  Progress(console, 3, /*is_json=*/true).NextFile();
  EXPECT_EQ(console.error, "");
}

}  // namespace
}  // namespace gputwin
