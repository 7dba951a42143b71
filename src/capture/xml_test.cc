#include "src/capture/xml.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

TEST(XmlTest, ReadsOneElementAndLeavesTheRest) {
  const XmlResult xml = ParseXml("<a k='1'><b> x &amp; y </b></a>more <");
  EXPECT_EQ(xml.error, "");
  EXPECT_EQ(xml.size, 31);
  EXPECT_EQ(xml.root.Attribute("k"), "1");
  EXPECT_EQ(xml.root.children.at(0).text, "x & y");
}

TEST(XmlTest, AFaultNamesItsLine) {
  EXPECT_EQ(ParseXml("<a>\n<b></a>").error, "mismatched tag in its line 2");
  EXPECT_THAT(ParseXml("<a>&own;</a>").error, HasSubstr("undefined entity"));
}

TEST(XmlTest, DepthIsLimited) {
  std::string text;
  for (int i = 0; i < 100; ++i) text += "<a>";
  EXPECT_THAT(ParseXml(text).error, HasSubstr("more than 64 levels"));
}

}  // namespace
}  // namespace gputwin
