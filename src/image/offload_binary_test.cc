// Offload binaries of version 2, laid out as LLVM 23 writes them.

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/image/scan.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr size_t kFirstEntry = 32;
constexpr size_t kEntrySize = 40;

std::string U64(uint64_t value) {
  std::string bytes;
  for (int i = 0; i < 8; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

// One entry of bitcode for each target, or of metadata for "". No value ends in
// a NUL, so only its size delimits it.
std::string Binary(const std::vector<std::string>& targets,
                   size_t image_size = 8) {
  const std::string triple = "amdgcn-amd-amdhsa";
  const size_t strings_at = kFirstEntry + kEntrySize * targets.size();
  const size_t data_at = strings_at + 48 * targets.size();
  std::string entries, strings, data("triple\0arch\0", 12);
  for (const std::string& target : targets) {
    std::string image = "BC\xc0\xde";
    image.resize(target.empty() ? 0 : image_size);
    const size_t at = data_at + data.size();
    entries += U64(target.empty() ? uint64_t{1} << 32 : 0x10002);
    for (const size_t field :
         {strings_at + strings.size(), size_t{2},
          at + triple.size() + target.size(), image.size()}) {
      entries += U64(field);
    }
    for (const size_t field : {data_at, at, triple.size(), data_at + 7,
                               at + triple.size(), target.size()}) {
      strings += U64(field);
    }
    data.append(triple).append(target).append(image);
  }
  return U64(0x2ad10ff10) + U64(data_at + data.size()) + U64(kFirstEntry) +
         U64(targets.size()) + entries + strings + data;
}

// The targets of each unit, or the error.
std::vector<std::string> UnitsOf(const std::string& bytes) {
  const absl::StatusOr<Units> units = ScanBinary(bytes);
  if (!units.ok()) return {std::string(units.status().message())};
  std::vector<std::string> result;
  for (const Unit& unit : *units) {
    std::string& targets = result.emplace_back();
    for (const Image& image : unit.images)
      targets.append(targets.empty() ? "" : " ").append(image.code.target);
  }
  return result;
}

TEST(OffloadBinaryTest, EveryEntryWithAnImageIsRead) {
  EXPECT_THAT(UnitsOf(Binary({"gfx942", "", "gfx1170"})),
              ElementsAre("gfx942 gfx1170"));
  EXPECT_THAT(UnitsOf(Binary({""})), IsEmpty());
}

TEST(OffloadBinaryTest, BinariesOfOneTargetJoinUntilATargetComesAgain) {
  EXPECT_THAT(
      UnitsOf(Binary({"gfx90a"}) + Binary({"gfx942"}) + Binary({"gfx942"})),
      ElementsAre("gfx90a gfx942", "gfx942"));
}

TEST(OffloadBinaryTest, ABinaryOfSeveralTargetsIsAWholeUnit) {
  EXPECT_THAT(UnitsOf(Binary({"gfx900"}) + Binary({"gfx90a", "gfx942"}) +
                      Binary({"gfx1100"})),
              ElementsAre("gfx900", "gfx90a gfx942", "gfx1100"));
}

TEST(OffloadBinaryTest, BadFieldsAreErrorsWithAnOffset) {
  const auto with = [](size_t offset, uint64_t value) {
    return UnitsOf(Binary({"gfx942"}).replace(offset, 8, U64(value)));
  };
  EXPECT_THAT(
      with(0, 0x3ad10ff10),
      ElementsAre(HasSubstr("at offset 4: the offload binary has version 3")));
  EXPECT_THAT(with(8, 0), ElementsAre(HasSubstr("smaller than its header")));
  EXPECT_THAT(with(24, ~uint64_t{0}),
              ElementsAre(HasSubstr("table of entries needs")));
  EXPECT_THAT(
      with(kFirstEntry + kEntrySize + 16, ~uint64_t{0}),
      ElementsAre("at offset 72: a string lies outside the offload binary"));
}

TEST(OffloadBinaryTest, TheWorkIsBounded) {
  std::string shared = Binary({"gfx942", ""}, 4096);
  shared.replace(kFirstEntry + kEntrySize, kEntrySize,
                 shared.substr(kFirstEntry, kEntrySize));
  EXPECT_THAT(UnitsOf(shared), ElementsAre(HasSubstr("entries overlap")));
  EXPECT_THAT(UnitsOf(Binary(std::vector<std::string>(4097, "gfx942"))),
              ElementsAre(HasSubstr("more than 4096 images")));
}

}  // namespace
}  // namespace gputwin
