#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(HsaTest, SpecificIsaWinsWhereverItStands) {
  Snapshot machine = Machine({"mi50"});
  Answers& agent = machine.libraries["hsa"].listing.devices[1];
  std::swap(agent["hsa_isa_get_info_alt:0:NAME"],
            agent["hsa_isa_get_info_alt:1:NAME"]);
  ASSERT_EQ(agent["hsa_isa_get_info_alt:0:NAME"].data,
            "amdgcn-amd-amdhsa--gfx9-generic:sramecc+:xnack-");
  EXPECT_EQ(
      AskBackend(source::kHsa, machine).devices.at(0).TargetWithFeatures(),
      "gfx906:sramecc+:xnack-");
}

TEST(HsaTest, AttributeThatAnOldRuntimeLacksIsUnknownWithoutANote) {
  Snapshot machine = Machine({"mi210"});
  machine.libraries["hsa"].listing.devices[1]["hsa_agent_get_info:NUM_XCC"] =
      Answer::Status(0x1001);
  const ProbeResult result =
      AskBackend(source::kHsa, machine, {.all_facts = true});
  EXPECT_EQ(result.devices.at(0).facts.Number("hsa.num_xcc"), std::nullopt);
  EXPECT_THAT(result.findings, IsEmpty());
}

TEST(HsaTest, AgentOfUnknownKindIsAFault) {
  Snapshot machine = Machine({"mi210"});
  machine.libraries["hsa"].listing.devices[1]["hsa_agent_get_info:DEVICE"] =
      Answer::Status(0x1001);
  EXPECT_THAT(AskBackend(source::kHsa, machine).findings,
              ElementsAre(HasCode("runtime-error")));
}

}  // namespace
}  // namespace gputwin
