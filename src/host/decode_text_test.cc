#include "src/host/decode_text.h"

#include <gtest/gtest.h>

namespace gputwin {
namespace {

using namespace std::string_view_literals;

TEST(DecodeTextTest, GivesUtf8WithPlainLineEnds) {
  for (const std::string_view saved :
       {"x\u00e9\ny"sv, "\ufeffx\u00e9\r\ny"sv, "x\u00e9\ry"sv,
        "x\u00e9\r\r\ny"sv, "\xff\xfex\0\xe9\0\r\0\n\0y\0"sv,
        "\xfe\xff\0x\0\xe9\0\n\0y"sv}) {
    EXPECT_EQ(DecodeText(saved), "x\u00e9\ny");
  }
  EXPECT_EQ(DecodeText("\xff\xfe\x3d\xd8\x00\xde"sv), "\U0001f600");
}

TEST(DecodeTextTest, ReplacesWhatIsNotValid) {
  EXPECT_EQ(DecodeText("x\xe9\ny"), "x\ufffd\ny");
  EXPECT_EQ(DecodeText("\xff\xfe\x00\xdex\0"sv), "\ufffdx");
}

TEST(DecodeTextTest, KeepsWhatPrecedesACut) {
  EXPECT_EQ(DecodeText("x\xe2\x82"), "x\ufffd");
  EXPECT_EQ(DecodeText("\xff\xfex\0y"sv), "x");
  EXPECT_EQ(DecodeText("\xff\xfex\0\x3d\xd8"sv), "x");
}

}  // namespace
}  // namespace gputwin
