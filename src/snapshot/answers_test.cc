#include "src/snapshot/answers.h"

#include "gtest/gtest.h"
#include "src/abi/cuda.h"
#include "src/abi/nvml.h"

namespace gputwin {
namespace {

TEST(AnswerOfTest, KeepsANegativeNumberInTwosComplement) {
  EXPECT_EQ(
      AnswerOf(abi::QuestionOf(abi::cuda::kDriverGetVersion), BytesOf(-2)),
      Answer::Number(-2));
}

TEST(AnswerOfTest, JoinsMajorAndMinor) {
  EXPECT_EQ(AnswerOf(abi::QuestionOf(abi::nvml::kGetCapability),
                     BytesOf<int[2]>({8, 9})),
            Answer::Number(809));
}

TEST(AnswerOfTest, LeavesOutWhatChanges) {
  using abi::nvml::Memory;
  EXPECT_EQ(AnswerOf(abi::QuestionOf(abi::nvml::kGetMemory),
                     BytesOf(Memory{8, 5, 3})),
            Answer::Bytes(BytesOf(Memory{8, 0, 0})));
}

TEST(NumberOfTest, FailureIsNoNumber) {
  const Answers answers = {{"f", Answer::Status(3)}, {"g", Answer::Number(0)}};
  EXPECT_EQ(NumberOf(answers, "f"), std::nullopt);
  EXPECT_EQ(NumberOf(answers, "g"), 0);
  EXPECT_EQ(TextOf(answers, "h"), "");
}

}  // namespace
}  // namespace gputwin
