#include <random>
#include <set>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/format.h"
#include "src/capture/recording.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using namespace std::string_view_literals;
using Kind = FileRecord::Kind;

const Answer kCrash{.ending = Answer::Ending::kCrashed, .status = 11};

TEST(WriteCaptureTest, AnyBytesAndNumbersComeBack) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto bytes = [&random] {
    std::string text;
    while (random() % 8 != 0)
      text += "%4f\n\"\\\xc3\xa9\xff\xed\xa0\0\r"sv[random() % 13];
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    const Answers answers = {{"a" + bytes(), Answer::Text(bytes())},
                             {"b", Answer::Bytes(bytes())},
                             {"c", Answer::Number(random() >> random() % 64)},
                             {"d", Answer::Number(-(random() % 9))},
                             {"e", Answer::Status(-1)},
                             {"f", kCrash}};
    const Snapshot snapshot{
        .closed = round % 2 == 0,
        .modelled = round % 3 == 0,
        .partial = round % 5 == 0,
        .inferred = {{bytes(), bytes()}},
        .gaps = {bytes()},
        .os = bytes(),
        .host_name = bytes(),
        .user = UserRecord{0, bytes(), {4, 44}},
        .environment = StringMap<std::string>{{bytes(), bytes()}},
        .kernel_log = bytes(),
        .files = {{"/a", {.content = bytes()}},
                  {"/b", {Kind::kLink, bytes()}},
                  {"/c", {Kind::kDevice, "", "EIO", "", "EPERM", 0660, 0, 44}}},
        .libraries = {
            {"hip",
             {.candidates = {bytes()},
              .load_errors = {{bytes(), bytes()}},
              .symbols = std::set<std::string, std::less<>>(),
              .mapped_files = {bytes()},
              .printed = bytes(),
              .listing = {answers, {answers, {}}},
              .listing_as_set = Listing(),
              .faults = answers,
              .asked_symbols = std::set<std::string, std::less<>>{bytes()}}},
            {"hsa", {}}}};
    const absl::StatusOr<Snapshot> read =
        ParseRecording(WriteCapture(snapshot));
    ASSERT_TRUE(read.ok()) << read.status();
    ASSERT_TRUE(*read == snapshot) << WriteCapture(snapshot);
  }
}

TEST(WriteCaptureTest, FileOfSeveralLinesGetsOneLineForEach) {
  EXPECT_THAT(WriteCapture({.files = {{"/a", {.content = "x 1\ny 2\n"}}}}),
              HasSubstr("\"/a\": [\n   \"x 1\",\n   \"y 2\"\n  ]"));
}

TEST(WriteCaptureTest, NumberThatADoubleWouldChangeIsAString) {
  Snapshot snapshot;
  snapshot.libraries["hip"].listing.answers = {
      {"exact", Answer::Number(9007199254740991)},
      {"large", Answer::Number(9007199254740993)}};
  EXPECT_THAT(WriteCapture(snapshot),
              AllOf(HasSubstr(R"("exact": 9007199254740991)"),
                    HasSubstr(R"("number": "9007199254740993")")));
}

}  // namespace
}  // namespace gputwin
