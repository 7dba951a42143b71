#include "src/capture/text/lines.h"

#include <vector>

#include "gtest/gtest.h"

namespace gputwin {
namespace {

using Texts = std::vector<std::string_view>;

TEST(LinesTest, PromptOrFenceEndsOutput) {
  for (const char* line : {"$", "me@box:~$ ls", R"(PS C:\> dir)", "```"})
    EXPECT_TRUE(IsBoundary(line)) << line;
  for (const char* line :
       {"Usage: 5% used", "==> nodes/1/name <==", "costs 5$ each"})
    EXPECT_FALSE(IsBoundary(line)) << line;
}

TEST(LinesTest, WhatFollowsALineTellsHowItEnds) {
  EXPECT_EQ(EndOfFirst(Texts{"a", "b"}), LineEnd::kInside);
  EXPECT_EQ(EndOfFirst(Texts{"a", "[...]"}), LineEnd::kLast);
  EXPECT_EQ(EndOfFirst(Texts{"a", "...and then"}), LineEnd::kInside);
  EXPECT_EQ(EndOfFirst(Texts{"a", kNoLineEnd}), LineEnd::kOpen);
}

TEST(LinesTest, CommandIsFoundBehindPromptSudoAndPath) {
  EXPECT_EQ(ArgumentsOf("me@box:~$ sudo /bin/lspci -nn -k", "lspci"),
            (Texts{"-nn", "-k"}));
  EXPECT_EQ(ArgumentsOf("I ran lspci -nn", "lspci"), std::nullopt);
}

TEST(LinesTest, PipeCutsOnlyOutputThatFillsItsLimit) {
  EXPECT_TRUE(IsCutByPipe(Texts{"$ lspci | head -2", "a", "b"}));
  EXPECT_FALSE(IsCutByPipe(Texts{"$ lspci | head -2", "a", "$"}));
  EXPECT_FALSE(IsCutByPipe(Texts{"$ lspci | tail -n +2", "a", "b"}));
}

TEST(LinesTest, OnlyACutNameAgreesWithALongerOne) {
  EXPECT_TRUE(NamesAgree("NVIDIA A10...", "A100"));
  EXPECT_FALSE(NamesAgree("NVIDIA A10", "NVIDIA A100"));
}

}  // namespace
}  // namespace gputwin
