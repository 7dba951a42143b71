#include "fakes/shared/memory.h"

#include <sys/mman.h>

#include <string_view>

#include "gtest/gtest.h"
#include "src/host/test_folder.h"

namespace gputwin::fake {
namespace {

using Kind = Memory::Kind;

constexpr uint64_t kGib = 1 << 30;
constexpr size_t kPage = Memory::kGranularity;

class MemoryTest : public ::testing::Test {
 protected:
  const TestFolder folder_;
  const Gpu gpu_{0, {"a", "u"}, 80 * kGib, 10 * kGib};
  Memory memory_{folder_.path()};
};

TEST_F(MemoryTest, OnlyTheGpusOwnMemoryCounts) {
  const char* block = memory_.Allocate(gpu_, Kind::kDevice, 69 * kGib);
  ASSERT_NE(block, nullptr);
  EXPECT_NE(memory_.Allocate(gpu_, Kind::kManaged, 2 * kGib), nullptr);
  EXPECT_EQ(memory_.FreeBytes(gpu_), kGib);
  EXPECT_EQ(memory_.Allocate(gpu_, Kind::kDevice, kGib + 1), nullptr);
  EXPECT_EQ(memory_.Allocate(gpu_, Kind::kDevice, SIZE_MAX), nullptr);
  EXPECT_FALSE(memory_.Free(block, {Kind::kHost}));
  EXPECT_FALSE(memory_.Free(block + 1, {Kind::kDevice}));
  EXPECT_TRUE(memory_.Free(block, {Kind::kDevice}));
  EXPECT_EQ(memory_.FreeBytes(gpu_), 70 * kGib);
}

TEST_F(MemoryTest, LeavingFreesEverything) {
  const char* block = memory_.Allocate(gpu_, Kind::kDevice, kGib);
  memory_.Leave(gpu_);
  EXPECT_FALSE(memory_.Find(block).has_value());
  EXPECT_TRUE(ReadShares(folder_.path(), "a").empty());
}

TEST_F(MemoryTest, AFillStaysInItsBlock) {
  char* block = memory_.Allocate(gpu_, Kind::kDevice, 6);
  EXPECT_TRUE(memory_.Fill(block, 'a' | 'b' << 8, 2, 3));
  EXPECT_FALSE(memory_.Fill(block + 1, 0, 2, 3));
  EXPECT_FALSE(memory_.Fill(block, 0, 4, SIZE_MAX / 4 + 2));
  EXPECT_EQ(std::string_view(block, 6), "ababab");
}

TEST_F(MemoryTest, ZerosTakeNoPageOfTheHosts) {
  char* block = memory_.Allocate(gpu_, Kind::kDevice, 3 * kPage);
  ASSERT_TRUE(memory_.Fill(block, 1, 1, 3 * kPage));
  ASSERT_TRUE(memory_.Fill(block + 1, 0, 1, 3 * kPage - 2));
  unsigned char is_resident = 1;
  ASSERT_EQ(mincore(block + kPage, 1, &is_resident), 0);
  EXPECT_EQ(is_resident & 1, 0);
  EXPECT_EQ(std::string_view(block, 3 * kPage).find('\1', 1), 3 * kPage - 1);
  EXPECT_EQ(*block, 1);
}

TEST_F(MemoryTest, MappedMemoryLivesUntilItsLastAddressGoes) {
  auto* range = static_cast<char*>(
      mmap(nullptr, 2 * kPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  char* physical = memory_.Allocate(gpu_, Kind::kPhysical, kPage);
  EXPECT_FALSE(memory_.Map(range, 2 * kPage, physical, 0));
  ASSERT_TRUE(memory_.Map(range, kPage, physical, 0));
  ASSERT_TRUE(memory_.Map(range + kPage, kPage, physical, 0));
  EXPECT_TRUE(memory_.Free(physical, {Kind::kPhysical}));
  EXPECT_TRUE(memory_.Covers(range, 2 * kPage));
  *range = 'x';
  EXPECT_EQ(range[kPage], 'x');
  EXPECT_EQ(memory_.FreeBytes(gpu_), 70 * kGib - kPage);
  EXPECT_TRUE(memory_.Unmap(range, 2 * kPage));
  EXPECT_EQ(memory_.FreeBytes(gpu_), 70 * kGib);
  munmap(range, 2 * kPage);
}

TEST_F(MemoryTest, NoByteIsRegisteredTwice) {
  char own[8];
  EXPECT_TRUE(memory_.Register(gpu_, own + 2, 4));
  EXPECT_FALSE(memory_.Register(gpu_, own, 3));
  EXPECT_FALSE(memory_.Register(gpu_, own + 5, 3));
  EXPECT_TRUE(memory_.Register(gpu_, own, 2));
}

}  // namespace
}  // namespace gputwin::fake
