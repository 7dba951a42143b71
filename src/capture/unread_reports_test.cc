#include "src/capture/unread_reports.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "src/capture/text/pasted_text.h"

namespace gputwin {
namespace {

constexpr char kGfx90a[] = "nodes/1/properties:gfx_target_version 90010\n";

TEST(UnreadReportsTest, OnlyAReportWithOtherGpusIsAGap) {
  UnreadReports unread(ParsePastedText);
  unread.Add("./same.txt", kGfx90a);
  unread.Add("./notes.txt", "It crashes.\n");
  unread.Add("./other.txt", "GPU 0: Tesla T4 (UUID: GPU-1)\n");
  EXPECT_EQ(
      unread.Gaps(ParsePastedText(kGfx90a).value()),
      std::vector<std::string>{"./other.txt is not read, and shows other GPUs "
                               "(sm_75); give it on its own to read it"});
}

}  // namespace
}  // namespace gputwin
