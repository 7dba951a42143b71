#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/image/containers.h"
#include "src/image/test_binaries.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;

constexpr uint16_t kPtx = 1, kCubin = 2;
constexpr uint64_t kZlib = 0x1000, kSpecific = 0x100000, kFamily = 0x200000;

// Its PTX version is 8.4.
std::string Entry(uint16_t kind, uint32_t sm, uint64_t flags = 0,
                  const std::string& plain = "code") {
  const std::string payload = flags == kZlib ? Zlib(plain) : plain;
  return Le(kind, 4) + Le(64, 4) + Le(payload.size(), 8) +
         Le(payload.size(), 8) + Le(4, 2) + Le(8, 2) + Le(sm, 4) + Le(0, 8) +
         Le(flags, 8) + Le(0, 8) + Le(plain.size(), 8) + payload;
}

std::string FatBinary(const std::string& entries) {
  return std::string(kFatBinaryMagic) + Le(1, 2) + Le(16, 2) +
         Le(entries.size(), 8) + entries;
}

TEST(FatBinaryTest, HeadersGiveEachKindAndTarget) {
  EXPECT_THAT(
      Images(FatBinary(Entry(kCubin, 90, kSpecific) +
                       Entry(kCubin, 100, kFamily) + Entry(kPtx, 80))),
      ElementsAre("sm_90a (cubin)", "sm_100f (cubin)", "compute_80 (PTX 8.4)"));
}

TEST(FatBinaryTest, UnitIsEmptyOnlyIfEveryImageIs) {
  const std::string empty = Entry(kPtx, 80, kZlib, ".target sm_80");
  const std::string kernel = Entry(kPtx, 80, kZlib, ".target sm_80 .entry k");
  EXPECT_TRUE(ReadFatBinary(Region(FatBinary(empty))).value().unit.is_empty);
  EXPECT_FALSE(
      ReadFatBinary(Region(FatBinary(kernel + empty))).value().unit.is_empty);
}

TEST(FatBinaryTest, EntryWithoutAHeaderIsAnError) {
  EXPECT_THAT(
      Images(FatBinary(Le(0, 8))),
      ElementsAre("at offset 16: a fat binary entry's header is too small"));
}

}  // namespace
}  // namespace gputwin
