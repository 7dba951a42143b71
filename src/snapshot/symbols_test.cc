#include "src/snapshot/symbols.h"

#include <gtest/gtest.h>

namespace gputwin {
namespace {

using Names = std::set<std::string, std::less<>>;

TEST(LacksSymbolTest, NothingIsLackingWhereSymbolsAreNotRecorded) {
  EXPECT_FALSE(LacksSymbol({}, "cuInit"));
}

TEST(LacksSymbolTest, OnlyWhatWasAskedForCanBeLacking) {
  const LibraryRecord library{.symbols = Names{"cuInit"},
                              .asked_symbols = Names{"cuInit", "cuMemAlloc"}};
  EXPECT_FALSE(LacksSymbol(library, "cuInit"));
  EXPECT_TRUE(LacksSymbol(library, "cuMemAlloc"));
  EXPECT_FALSE(LacksSymbol(library, "cuDeviceGetName"));
}

TEST(LacksSymbolTest, AnOldCaptureSaysNothingOfLaterFunctions) {
  const LibraryRecord library{.symbols = Names{"nvmlInit_v2"}};
  EXPECT_TRUE(LacksSymbol(library, "nvmlInitWithFlags"));
  EXPECT_FALSE(LacksSymbol(library, "nvmlDeviceGetTemperature"));
}

}  // namespace
}  // namespace gputwin
