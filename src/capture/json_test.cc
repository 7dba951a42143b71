#include "src/capture/json.h"

#include <string>

#include "gtest/gtest.h"
#include "src/capture/limits.h"

namespace gputwin {
namespace {

TEST(JsonTest, KeepsTheOrderOfKeysAndEveryInteger) {
  const std::string text =
      "{\n \"b\": [\n  18446744073709551615,\n  -1\n ],\n \"a\": true\n}\n";
  EXPECT_EQ(PrintJson(ParseJson(text).value()), text);
}

TEST(JsonTest, StringsAndKeysHoldAnyBytes) {
  const Json object = ParseJson(R"({"%fe": "%ff"})").value();
  EXPECT_EQ(object.items.at(0).key, "\xfe");
  EXPECT_EQ(object.items.at(0).text, "\xff");
}

TEST(JsonTest, ErrorNamesItsPlace) {
  const std::string message(ParseJson("[\n1,,").status().message());
  EXPECT_EQ(message.substr(0, message.find(':')),
            "parse error at line 2, column 3");
}

TEST(JsonTest, DepthIsLimited) {
  const auto nested = [](size_t depth) {
    return ParseJson(std::string(depth, '[') + std::string(depth, ']'))
        .status();
  };
  EXPECT_EQ(nested(kMaxJsonDepth), absl::OkStatus());
  EXPECT_EQ(nested(kMaxJsonDepth + 1),
            OverLimit(kMaxJsonDepth, "levels of JSON"));
}

}  // namespace
}  // namespace gputwin
