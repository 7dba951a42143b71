// Output among Markdown's marks and other lines that are not its own.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "src/base/text.h"
#include "tools/testing/recordings/outcome.h"

namespace gputwin {
namespace {

using ::testing::FieldsAre;
using ::testing::HasSubstr;

constexpr std::string_view kFirst =
    "GPU 0: NVIDIA A100-SXM4-40GB (UUID: GPU-1)";
constexpr std::string_view kSecond = "GPU 1: Tesla T4 (UUID: GPU-2)";

TEST(CleanTextTest, MarksMayShareALineWithOutput) {
  const std::pair<const char*, const char*> marks[] = {
      {"```", "```"},
      {"```console ", "```\n"},
      {"```text", "``` Help"},
      {"````Shell ", " ````"},
      {"~~~", "~~~"},
      {"I get: ```", "```"},
      {"`", "`"},
      {"It says ``", "``. Why?"},
      {"> ```", "```"},
      {"```anything\n", "\n```"}};
  const std::pair<std::string, const char*> outputs[] = {
      {Cat(kFirst, "\n", kSecond), "sm_80 sm_75"},
      {"01:00.0 0302: 10de:20b0\nc1:00.0 0302: 10de:1eb8", "sm_80 sm_75"},
      {"1/properties:gfx_target_version 90010\n"
       "2/properties:gfx_target_version 110000",
       "gfx90a gfx1100"},
      {"[level_zero:gpu][level_zero:0] L0, Intel(R) Graphics 20.1.0 [1.6]",
       "bmg_g21"}};
  for (const auto& [open, close] : marks) {
    for (const auto& [output, targets] : outputs) {
      const std::string text = Cat(open, output, close);
      EXPECT_THAT(OutcomeOf(text), FieldsAre(targets, "")) << text;
    }
  }
}

TEST(CleanTextTest, EachLineMayHaveItsOwnBackticks) {
  EXPECT_THAT(OutcomeOf(Cat("`", kFirst, "`\n`", kSecond, "`")),
              FieldsAre("sm_80 sm_75", ""));
}

TEST(CleanTextTest, CommandAfterAFenceIsNoLanguageTag) {
  EXPECT_THAT(OutcomeOf("```nvidia-smi --query-gpu=name --format=csv,noheader\n"
                        "NVIDIA A10```"),
              FieldsAre("sm_86", ""));
  EXPECT_THAT(OutcomeOf("```compute_cap\n8.9```"), FieldsAre("sm_89", ""));
}

TEST(CleanTextTest, LineThatIsTooLongIsNamed) {
  const std::string long_line = Cat(kSecond, std::string(70'000, 'x'), "\n");
  EXPECT_THAT(OutcomeOf(Cat(kFirst, "\n\n", long_line)),
              FieldsAre("sm_80", HasSubstr("line 3 is longer than 64 KiB")));
  EXPECT_THAT(OutcomeOf(long_line), FieldsAre("", HasSubstr("line 1 is")));
}

}  // namespace
}  // namespace gputwin
