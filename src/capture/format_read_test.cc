#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/base/text.h"
#include "src/capture/recording.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

std::string ErrorOf(std::string_view members) {
  return ParseRecording(Cat(R"({"format": "gputwin-capture", )", members, "}"))
      .status()
      .ToString();
}

TEST(ParseCaptureTest, ErrorsNameThePlace) {
  EXPECT_EQ(
      ErrorOf(R"("version": 1, "later": [{}], "files": {"/a": {"later": 1}})"),
      "OK");
  EXPECT_THAT(ErrorOf(R"("version": 2, "files": 3)"),
              HasSubstr("format version 2"));
  EXPECT_THAT(ErrorOf("\n\n\"version\" 1"), HasSubstr("line 3"));
  EXPECT_THAT(ErrorOf(R"("version": 1, "files": {"/a/../b": ""})"),
              HasSubstr(R"(["files"]["/a/../b"])"));
  EXPECT_THAT(
      ErrorOf(
          R"("version": 1, "libraries": {"hip": {"listing": {"devices": [{"f": {"bytes": "x"}}]}}})"),
      HasSubstr(R"(["devices"][0]["f"]["bytes"]: expected pairs of hex)"));
  EXPECT_THAT(ErrorOf("\"a\": " + std::string(100, '[')), HasSubstr("limit"));
  EXPECT_THAT(ParseRecording("{\"a\": 1}").status().ToString(),
              HasSubstr("no capture"));
}

}  // namespace
}  // namespace gputwin
