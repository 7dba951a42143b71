#include "fakes/shared/codec.h"

#include "gtest/gtest.h"

namespace gputwin::fake {
namespace {

constexpr std::string_view kIds[] = {"cuda"};

LibraryRecord Record() {
  const Answers device = {{"bytes", Answer::Bytes(std::string(300, '\0'))},
                          {"number", Answer::Number(UINT64_MAX)},
                          {"status", Answer::Status(-1)}};
  return {.candidates = {"/lib/libcuda.so.1"},
          .listing = {{{"text", Answer::Text("words")}}, {device, {}}},
          .listing_as_set = Listing{{}, {device}, {{"NAME", "value"}}},
          .faults = {{"cuInit", {.ending = Answer::Ending::kHung}}}};
}

TEST(CodecTest, KeepsWhatAFakeServesOfTheLibrariesAskedFor) {
  StringMap<LibraryRecord> served = {{"cuda", Record()}};
  served["cuda"].candidates.clear();
  EXPECT_EQ(DecodeLibraries(
                EncodeLibraries({{"cuda", Record()}, {"hip", Record()}}), kIds),
            served);
}

TEST(CodecTest, RefusesEveryCut) {
  const std::string bytes = EncodeLibraries({{"cuda", Record()}});
  for (size_t size = 1; size < bytes.size(); ++size)
    EXPECT_FALSE(DecodeLibraries(bytes.substr(0, size), kIds)) << size;
}

}  // namespace
}  // namespace gputwin::fake
