#include "src/capture/text/rocminfo_fields.h"

#include "gtest/gtest.h"
#include "src/capture/text/test_text.h"

namespace gputwin {
namespace {

using namespace std::string_view_literals;

TEST(RocminfoFieldsTest, ReadsEachFormOfValue) {
  const Answers agent = Devices(Read(R"(
Agent 1
  Name:                    gfx90a
  Device Type:             GPU
  Cache Info:
    L2:                      8192(0x2000) KB
  Packet Processor uCode:: 78
  Workgroup Max Size per Dimension:
    x                        1024(0x400)
    z                        2(0x2)
  Pool Info:
    Pool 1
      Segment:                 GLOBAL; FLAGS: KERNARG, EXTENDED FINE GRAINED
      Alloc Granule:           4KB
  ISA Info:
    ISA 1
      Name:                    amdgcn-amd-amdhsa--gfx90a:xnack-
      Default Rounding Mode:   NEAR
      Default Rounding Mode:   ZERO
    ISA 2
      Name:                    amdgcn-amd-amdhsa--gfx9-generic
*** Done ***)"),
                                "hsa")
                            .at(0);
  using std::string_view_literals::operator""sv;
  EXPECT_EQ(agent.at("hsa_agent_get_info:DEVICE"), Answer::Number(1));
  EXPECT_EQ(agent.at("hsa_agent_get_info:UCODE_VERSION"), Answer::Number(78));
  EXPECT_EQ(agent.at("hsa_agent_get_info:CACHE_SIZE").data.substr(0, 8),
            "\0\0\0\0\0\0\x80\0"sv);
  EXPECT_EQ(agent.at("hsa_agent_get_info:WORKGROUP_MAX_DIM").data,
            "\0\4\0\0\2\0"sv);
  EXPECT_EQ(agent.at("hsa_amd_memory_pool_get_info:0:GLOBAL_FLAGS"),
            Answer::Number(9));
  EXPECT_EQ(agent.at("hsa_amd_memory_pool_get_info:0:RUNTIME_ALLOC_GRANULE"),
            Answer::Number(4096));
  EXPECT_EQ(agent.at("hsa_agent_iterate_isas"), Answer::Number(2));
  EXPECT_EQ(agent
                .at("hsa_isa_get_info_alt:0:BASE_PROFILE_DEFAULT_FLOAT_"
                    "ROUNDING_MODES")
                .data,
            "\0\1\0"sv);
  EXPECT_FALSE(agent.contains("hsa_agent_get_info:BDFID"));
}

}  // namespace
}  // namespace gputwin
