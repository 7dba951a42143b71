#include "src/host/records.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using namespace std::string_view_literals;

TEST(RecordsTest, CutRecordIsDropped) {
  const std::string bytes =
      EncodeRecord({"a", ""}) + EncodeRecord({"long field"});
  EXPECT_THAT(DecodeRecords(bytes),
              ElementsAre(ElementsAre("a", ""), ElementsAre("long field")));
  EXPECT_THAT(
      DecodeRecords(std::string_view(bytes).substr(0, bytes.size() - 1)),
      ElementsAre(ElementsAre("a", "")));
}

TEST(RecordsTest, FieldsHoldAnyBytes) {
  const std::string bytes = EncodeRecord({"\0\xff\n"sv}) + EncodeRecord({});
  EXPECT_THAT(DecodeRecords(bytes),
              ElementsAre(ElementsAre("\0\xff\n"sv), IsEmpty()));
}

TEST(RecordsTest, CountBeyondTheBytesEndsTheRecords) {
  const std::string bytes =
      EncodeRecord({"a"}) + "\xff\xff\xff\xff" + EncodeRecord({"b"});
  EXPECT_THAT(DecodeRecords(bytes), ElementsAre(ElementsAre("a")));
}

}  // namespace
}  // namespace gputwin
