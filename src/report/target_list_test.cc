#include "src/report/target_list.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;

std::string Format(std::string_view targets, ListFormat format) {
  return FormatTargets(ParseTargets(targets).value(), format).value_or("error");
}

Device GpuWith(const char* target, Basis basis) {
  Device gpu;
  gpu.facts.Set(fact::kTarget, target, basis, "pci");
  return gpu;
}

TEST(FormatTargetsTest, SpellsEachToolsList) {
  EXPECT_EQ(Format("sm_80,sm_80", ListFormat::kLines), "sm_80\nsm_80\n");
  EXPECT_EQ(Format("sm_80,sm_80,sm_90a", ListFormat::kCmake), "80;90a\n");
  EXPECT_EQ(Format("sm_90a,sm_120", ListFormat::kTorch), "9.0a;12.0\n");
  EXPECT_EQ(Format("gfx90a,sm_90", ListFormat::kClang),
            "--offload-arch=gfx90a --offload-arch=sm_90\n");
  EXPECT_EQ(Format("gfx90a,sm_90", ListFormat::kNvcc),
            "-gencode=arch=compute_90,code=sm_90\n");
}

TEST(FormatTargetsTest, LeavesOutWhatTheToolCannotTake) {
  EXPECT_EQ(Format("gfx90a", ListFormat::kNvcc), "");
  EXPECT_EQ(Format("gfx90a,sm_90", ListFormat::kCmake), "error");
  const ListedTarget product{Vendor::kIntel, "Intel(R) Graphics"};
  EXPECT_EQ(FormatTargets({&product, 1}, ListFormat::kClang).value(), "");
}

TEST(TargetNotesTest, TellOnceOfEachTargetThatWasNotRead) {
  const Inventory inventory{{GpuWith("gfx90a", Basis::kRead),
                             GpuWith("gfx942", Basis::kInferred),
                             GpuWith("gfx942", Basis::kInferred), Device()}};
  EXPECT_THAT(InferenceNotes(inventory),
              ElementsAre("note: gfx942 is inferred from the PCI device's id"));
  EXPECT_THAT(UncertainTargetNotes(inventory),
              ElementsAre("the target of the gfx942 is inferred",
                          EndsWith("is not known")));
  EXPECT_THAT(UncertainTargetNotes({}), ElementsAre("no GPU found"));
}

}  // namespace
}  // namespace gputwin
