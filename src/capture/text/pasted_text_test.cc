#include "src/capture/text/pasted_text.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/base/text.h"
#include "src/capture/text/test_text.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

TEST(PastedTextTest, RefusesWhatItDoesNotKnow) {
  EXPECT_THAT(
      ParsePastedText("my GPU is broken\nName: Bob\n").status().ToString(),
      HasSubstr("rocminfo"));
  EXPECT_THAT(ParsePastedText(" \n").status().ToString(), HasSubstr("empty"));
}

TEST(PastedTextTest, WrappingChangesNothing) {
  const Snapshot plain = Read("1/properties:gfx_target_version 90010\n");
  EXPECT_TRUE(plain.partial);
  EXPECT_EQ(plain.files.at(Cat(kNodes, "1/properties")).content,
            "gfx_target_version 90010\n");
  for (const char* text : {
           "Title\r\n\r\n```sh\r\n$ grep -r gfx "
           ".\r\n./1/properties:gfx_target_version 90010\r\n```\r\n",
           "\xef\xbb\xbf> > nodes/1/properties:19:gfx_target_version 90010",
           "\x1b[35m\x1b[K1/properties\x1b[m:gfx_target_version\u00a090010\n",
           "build\tRun\t2025-01-15T09:30:12.1Z 1/properties:gfx_target_version "
           "90010\n",
           "[09:30:12] 1/properties:gfx_target_version 90010\n",
           "#12 0.345 1/properties:gfx_target_version 90010\n",
           "me@box:~$ sudo cat "
           "/sys/class/kfd/kfd/topology/nodes/1/properties\ngfx_target_version "
           "90010\n",
           "==> nodes/1/properties <==\ngfx_target_version 90010\n",
       }) {
    EXPECT_EQ(Read(text), plain) << text;
  }
}

}  // namespace
}  // namespace gputwin
