#include "src/abi/question.h"

#include <cstring>

#include "gtest/gtest.h"
#include "src/abi/cuda.h"
#include "src/abi/hsa.h"

namespace gputwin::abi {
namespace {

constexpr Row kTemperature = Query<HandleOf<void*>, Select<2>, Out<unsigned>>(
    {.name = "temperature", .privacy = Privacy::kNone});

TEST(QuestionTest, PassesEachArgumentByItsRole) {
  const auto function = +[](void* handle, unsigned sensor, unsigned* out) {
    *out = reinterpret_cast<Word>(handle) + sensor;
    return 9;
  };
  OutBuffer buffer;
  const Question question = QuestionOf(kTemperature);
  EXPECT_EQ(question.Ask(reinterpret_cast<void*>(function), 40, buffer), 9);
  EXPECT_EQ(NumberIn(question.Result(buffer)), 42);
}

TEST(QuestionTest, TextWithoutItsNulEndsAtTheSizeThatWasGiven) {
  const auto function = +[](char* text, int size, int) {
    std::memset(text, 'x', size + 100);
    return 0;
  };
  OutBuffer buffer;
  const Question question = QuestionOf(cuda::kGetName);
  question.Ask(reinterpret_cast<void*>(function), 0, buffer);
  EXPECT_EQ(question.Result(buffer), std::string(kTextSize, 'x'));
}

TEST(QuestionTest, KeysAreThoseOfTheCaptureFormat) {
  EXPECT_EQ(QuestionOf(kTemperature).Key(), "temperature:2");
  EXPECT_EQ(QuestionOf(cuda::kGetName).Key(), "cuDeviceGetName");
  EXPECT_EQ(QuestionsOf(cuda::kLibrary, Scope::kDevice).front().Key(),
            "cuDeviceGetAttribute:75");
  EXPECT_EQ(QuestionsOf(hsa::kLibrary, Scope::kIsa).front().Key(3),
            "hsa_isa_get_info_alt:3:NAME");
}

TEST(QuestionTest, EachCapturedAttributeIsAskedOnce) {
  const std::vector<Question> questions =
      QuestionsOf(cuda::kLibrary, Scope::kDevice);
  for (const int id : {1, 3, 75, 160})
    EXPECT_EQ(std::ranges::count(questions, id, &Question::selector), 1) << id;
}

TEST(QuestionTest, ReadsNumbersOfAnyWidth) {
  EXPECT_EQ(NumberIn("\xfe\xff"), 0xfffe);
  EXPECT_EQ(static_cast<int64_t>(SignedNumberIn("\xfe\xff")), -2);
  EXPECT_EQ(SignedNumberIn("\xfe\x7f"), 0x7ffe);
}

TEST(QuestionTest, AKeyEndsWithItsVariantsButForTheLastZeros) {
  const auto key = [](const Row& row) { return KeyOf(row, nullptr, 7, 0); };
  constexpr Row kNamed{.name = "f", .privacy = Privacy::kNone};
  EXPECT_EQ(key(Query<Variant<0>, Variant<0>, AttributeId>(kNamed)), "f:7");
  EXPECT_EQ(key(Query<Variant<1>, Variant<0>, AttributeId>(kNamed)), "f:7:1");
  EXPECT_EQ(key(Query<Variant<0>, Variant<1>, AttributeId>(kNamed)), "f:7:0:1");
}

}  // namespace
}  // namespace gputwin::abi
