#include "src/device/facts.h"

#include <string>

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(FactsTest, LaterValueReplacesTheEarlierWithItsBasis) {
  Facts facts;
  facts.Set(fact::kTarget, "gfx90a");
  facts.Set(fact::kTarget, "gfx942", Basis::kInferred);
  EXPECT_EQ(facts.Get(fact::kTarget), "gfx942");
  EXPECT_EQ(facts.Find(fact::kTarget.name)->basis, Basis::kInferred);
}

TEST(FactsTest, UnknownValueChangesNothing) {
  Facts facts;
  facts.Set(fact::kComputeUnits, 104);
  facts.Set(fact::kComputeUnits, std::nullopt);
  facts.Set(fact::kClockMhz, std::nullopt);
  EXPECT_EQ(facts.Get(fact::kComputeUnits), 104);
  EXPECT_EQ(facts.Find(fact::kClockMhz.name), nullptr);
}

TEST(FactsTest, ValueOfAnotherTypeIsUnknown) {
  Facts facts;
  facts.SetText("a", "1");
  EXPECT_EQ(facts.Text("a"), "1");
  EXPECT_EQ(facts.Number("a"), std::nullopt);
}

TEST(FactsTest, AreListedByNameWhateverOrderTheyCameIn) {
  Facts facts;
  for (const char* name : {"b", "d", "a", "c", "d"}) facts.SetNumber(name, 1);
  std::string names;
  for (const auto& [name, fact] : facts.all()) names += name;
  EXPECT_EQ(names, "abcd");
}

TEST(FactsTest, EachTypeHasItsText) {
  EXPECT_EQ(Fact{false}.ToString(), "no");
  EXPECT_EQ(Fact{UINT64_MAX}.ToString(), "18446744073709551615");
  EXPECT_EQ(Fact{std::string("gfx90a")}.ToString(), "gfx90a");
}

}  // namespace
}  // namespace gputwin
