
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/base/text.h"
#include "src/capture/text/test_text.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

TEST(RocminfoTest, ReadsWhatGrepLeft) {
  const Snapshot snapshot = Read(
      "  Name: gfx1100\n    Name: amdgcn-amd-amdhsa--gfx1100\n    Name: "
      "amdgcn-amd-amdhsa--gfx11-generic\n"
      "  Name: gfx1036\n    Name: amdgcn-amd-amdhsa--gfx1036\n  Name: gfx110");
  EXPECT_THAT(Devices(snapshot, "hsa"), SizeIs(2));
  EXPECT_THAT(snapshot.gaps, ElementsAre(HasSubstr("not whole")));
}

TEST(RocminfoTest, ValueAtTheVeryEndIsNotTrusted) {
  const auto agent = [](const char* last) {
    return Devices(Read(Cat("Agent 1\n Name: gfx1100\n", last)), "hsa").at(0);
  };
  EXPECT_EQ(agent(" Marketing Name: Radeon RX 7900 XT")
                .at("hsa_agent_get_info:PRODUCT_NAME"),
            Answer::Text("Radeon RX 7900 XT..."));
  constexpr char kUnits[] = "hsa_agent_get_info:COMPUTE_UNIT_COUNT";
  EXPECT_FALSE(agent(" Compute Unit: 9").contains(kUnits));
  EXPECT_EQ(agent(" Compute Unit: 96   ").at(kUnits), Answer::Number(96));
}

TEST(RocminfoTest, FailuresAreEvidence) {
  EXPECT_EQ(Read("Unable to open /dev/kfd read-write: Permission denied\n")
                .files.at("/dev/kfd")
                .open_error,
            "EACCES");
  EXPECT_EQ(Read("ROCk module is NOT loaded, possibly no GPU devices\n")
                .files.at("/sys/module/amdgpu")
                .error,
            "ENOENT");
  EXPECT_EQ(Read("Call returned HSA_STATUS_ERROR_OUT_OF_RESOURCES: The runtime "
                 "failed\n")
                .libraries.at("hsa")
                .listing.answers.at("hsa_init")
                .status,
            0x1008);
}

}  // namespace
}  // namespace gputwin
