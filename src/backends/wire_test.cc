#include "src/backends/wire.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace gputwin::wire {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;

ProbeResult Received(std::string_view bytes) {
  return Decode(bytes, Vendor::kAmd).result;
}

TEST(WireTest, FactsKeepTheirTypeAndBasis) {
  Device gpu;
  gpu.facts.Set(fact::kTarget, "gfx90a", Basis::kRead);
  gpu.facts.Set(fact::kXnack, true, Basis::kInferred);
  gpu.facts.Set(fact::kMemoryBytes, UINT64_MAX, Basis::kModelled);
  const Facts facts = Received(Encode(gpu)).devices.at(0).facts;
  for (const auto& [name, sent] : gpu.facts.all()) {
    EXPECT_EQ(facts.all().at(name).value, sent.value) << name;
    EXPECT_EQ(facts.all().at(name).basis, sent.basis) << name;
  }
}

TEST(WireTest, LinksStayWithTheirDevice) {
  Device first;
  first.facts.Set(fact::kTarget, "gfx90a");
  Device second = first;
  second.links = {{"xGMI", 2, 15, std::nullopt}};
  const ProbeResult result = Received(Encode(first) + Encode(second));
  EXPECT_THAT(result.devices.at(0).links, ElementsAre());
  EXPECT_THAT(result.devices.at(1).links,
              ElementsAre(FieldsAre("xGMI", 2U, 15U, std::nullopt)));
}

TEST(WireTest, FindingsKeepTheirSeverityAndStatus) {
  for (const Severity severity :
       {Severity::kNote, Severity::kWarning, Severity::kError}) {
    const Finding finding{"runtime-error", "cuInit", "failed", severity, -1};
    EXPECT_THAT(Received(Encode(finding)).findings, ElementsAre(finding));
  }
}

}  // namespace
}  // namespace gputwin::wire
