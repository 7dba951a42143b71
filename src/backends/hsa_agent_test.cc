#include "src/backends/hsa_agent.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::SizeIs;

std::map<std::string, std::string> HsaFacts(const Facts& facts) {
  std::map<std::string, std::string> texts;
  for (const auto& [name, fact] : facts.all()) {
    if (name.starts_with("hsa.") && name != fact::kHsaIndex.name)
      texts[name] = fact.ToString();
  }
  return texts;
}

ProbeResult Mi210(bool packed) {
  return AskBackend(source::kHsa, Machine({"mi210"}),
                    {.all_facts = true, .pack_agents = packed});
}

TEST(HsaAgentTest, PackingKeepsEveryFact) {
  const Facts facts = Mi210(false).devices.at(0).facts;
  ASSERT_THAT(HsaFacts(facts), SizeIs(testing::Gt(100)));
  EXPECT_EQ(
      HsaFacts(HsaAgent::Unpack(HsaAgent::FromFacts(facts).Pack()).ToFacts()),
      HsaFacts(facts));
}

TEST(HsaAgentTest, PackingBackendSkipsWhatRocminfoDoesNotPrint) {
  const HsaAgent agent = HsaAgent::Unpack(Mi210(true).packed_agents.at(1));
  EXPECT_EQ(agent.own.Number("compute_unit_count"), 104);
  EXPECT_EQ(agent.own.Number("num_xcc"), std::nullopt);
  EXPECT_EQ(Mi210(false).devices.at(0).facts.Number("hsa.num_xcc"), 1);
}

TEST(HsaAgentTest, TellsEmptyFromUnknown) {
  Facts facts;
  facts.SetText("hsa.product_name", "");
  facts.SetNumber("hsa.isa_count", 0);
  const HsaAgent agent = HsaAgent::Unpack(HsaAgent::FromFacts(facts).Pack());
  EXPECT_EQ(agent.own.Text("product_name"), "");
  EXPECT_EQ(agent.own.Text("name"), std::nullopt);
  EXPECT_THAT(agent.isas, Optional(IsEmpty()));
  EXPECT_FALSE(agent.pools.has_value());
}

TEST(HsaAgentTest, CutBytesGiveUnknownValuesAndNoOthers) {
  const std::string bytes = Mi210(true).packed_agents.at(1);
  const auto whole = HsaFacts(HsaAgent::Unpack(bytes).ToFacts());
  for (size_t size = 0; size < bytes.size(); size += 37) {
    EXPECT_TRUE(std::ranges::includes(
        whole, HsaFacts(HsaAgent::Unpack(bytes.substr(0, size)).ToFacts())))
        << size;
  }
}

}  // namespace
}  // namespace gputwin
