#include "fakes/runtimes/api.h"

#include "gtest/gtest.h"
#include "src/abi/registry.h"

namespace gputwin::fake {
namespace {

TEST(ApiTest, EveryRowOfEveryLibraryHasAFunction) {
  ASSERT_EQ(Apis().size(), abi::Libraries().size());
  for (const abi::VendorLibrary* library : abi::Libraries()) {
    for (const abi::Row& row : library->rows)
      EXPECT_NE(ApiOf(*library).Find(row.name), nullptr) << row.name;
    EXPECT_EQ(ApiOf(*library).Find("malloc"), nullptr);
  }
}

// ServeRow cannot answer a function whose arguments have no roles.
TEST(ApiTest, EveryRowWithoutRolesIsWrittenByHand) {
  std::vector<std::string_view> by_hand;
  for (const auto functions :
       {HipFunctions, HsaFunctions, NvmlFunctions, LevelZeroFunctions}) {
    for (const Api::Export& function : functions())
      by_hand.emplace_back(function.name);
  }
  for (const abi::VendorLibrary* library : abi::Libraries()) {
    for (const abi::Row& row : library->rows) {
      if (row.use != abi::Row::Use::kByHand) continue;
      EXPECT_EQ(std::ranges::count(by_hand, row.name), 1) << row.name;
    }
  }
}

}  // namespace
}  // namespace gputwin::fake
