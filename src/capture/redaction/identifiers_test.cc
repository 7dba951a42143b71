#include "src/capture/redaction/identifiers.h"

#include <string>

#include "gtest/gtest.h"

namespace gputwin {
namespace {

std::string Replaced(std::string_view text, bool is_variable = false) {
  Identifiers ids;
  ids.InText(text, is_variable);
  ids.Freeze();
  return ids.InText(text, is_variable);
}

TEST(IdentifiersTest, IdsKeepTheirOrderAndTheirCommonStart) {
  EXPECT_EQ(Replaced("GPU-c0ffee09 GPU-c0ffee03"), "GPU-11111112 GPU-11111111");
}

TEST(IdentifiersTest, ShortPrefixCountsOnlyInAVariable) {
  EXPECT_EQ(Replaced("GPU-c0f"), "GPU-c0f");
  EXPECT_EQ(Replaced("GPU-c0f", /*is_variable=*/true), "GPU-111");
}

TEST(IdentifiersTest, NumberIsAnIdOnlyAfterItsLabel) {
  EXPECT_EQ(Replaced("unique_id 77 size 77 hive_id 0"),
            "unique_id 1229782938247303441 size 77 hive_id 0");
}

TEST(IdentifiersTest, KnownIdIsFoundInAnyStruct) {
  Identifiers ids;
  ids.Digits("6867666564636261");
  ids.Freeze();
  EXPECT_EQ(ids.InBytes("..abcdefgh.."), ".." + std::string(8, '\x11') + "..");
}

}  // namespace
}  // namespace gputwin
