#include "src/capture/encoding.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

using namespace std::string_view_literals;

TEST(EscapeBytesTest, EscapesOnlyWhatCouldNotBeReadBack) {
  EXPECT_EQ(EscapeBytes("caf\u00e9 100% \xff %41"), "caf\u00e9 100% %ff %2541");
}

TEST(EscapeBytesTest, AnyBytesComeBack) {
  for (const std::string_view bytes :
       {"%"sv, "%%41"sv, "%4\xff"sv, "\0\xc3"sv, "\xed\xa0\x80"sv})
    EXPECT_EQ(UnescapeBytes(EscapeBytes(bytes)), bytes);
}

}  // namespace
}  // namespace gputwin
