#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/text/test_gpus.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(RocmSmiTest, ReadsLabelledLines) {
  const Device gpu = GpusIn(
                         "GPU[0]\t\t: Device ID: 0x738c\n"
                         "GPU[0]\t\t: Card model: 0x0c34\n"
                         "GPU[0]\t\t: PCI Bus: 0000:1E:00.0\n"
                         "GPU[0]\t\t: Temperature (Sensor edge) (C): 31.0\n"
                         "GPU[0]\t\t: VRAM Total Memory (B): 4096\n")
                         .at(0);
  EXPECT_EQ(gpu.Label(), "gfx908 at 0000:1e:00.0");
  EXPECT_EQ(gpu.facts.Find("target")->basis, Basis::kInferred);
  EXPECT_EQ(gpu.facts.Get(fact::kTemperature), 31);
  EXPECT_EQ(gpu.facts.Get(fact::kMemoryBytes), 4096);
}

TEST(RocmSmiTest, ReadsBothTablesThatHaveAnId) {
  for (const char* row : {"0  [0x74a1 : 0x00]  35.0°C  133.0W\n",
                          "0  2  0x74a1,  28851  35.0°C\n"}) {
    EXPECT_EQ(
        GpusIn(std::string("=== Concise Info ===\n") + row).at(0).target(),
        "gfx942");
  }
}

TEST(RocmSmiTest, ABoardsIdNamesNoOldChip) {
  EXPECT_THAT(
      Read("=== Concise Info ===\n0  [0x6601 : 0xc1]  45.0°C  6.0W\n").gaps,
      ElementsAre(HasSubstr("does not settle the target of 1 of 1")));
}

TEST(RocmSmiTest, JsonAfterAPromptGivesXgmiLinks) {
  const std::vector<Device> gpus = GpusIn(R"($ rocm-smi --json
{"card0": {"GFX Version": "gfx90a"}, "card1": {"GFX Version": "gfx90a"},
 "system": {"(Topology) Link type between DRM devices 0 and 1": "XGMI"}})");
  ASSERT_EQ(gpus.size(), 2);
  EXPECT_THAT(LinkTypes(gpus[1]), ElementsAre("xGMI"));
}

TEST(RocmSmiTest, AnApusProgramsGetItsGtt) {
  const Facts facts =
      GpusIn(R"json({"card0": {"Device ID": "0x1586", "PCI Bus": "0000:c1:00.0",
      "VRAM Total Memory (B)": "512", "GTT Total Memory (B)": "9000"}})json")
          .at(0)
          .facts;
  EXPECT_EQ(facts.Get(fact::kUsableMemoryBytes), 9000);
}

}  // namespace
}  // namespace gputwin
