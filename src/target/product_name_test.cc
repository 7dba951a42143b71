#include "src/target/product_name.h"

#include "gtest/gtest.h"
#include "src/target/nvidia.h"

namespace gputwin {
namespace {

TEST(ProductNameTest, CaseBrandsAndPunctuationDoNotMatter) {
  for (const char* name : {"NVIDIA GeForce RTX 4090", "rtx 4090", "RTX-4090\n"})
    EXPECT_EQ(TargetOfProductName(Vendor::kNvidia, name), "sm_89") << name;
  EXPECT_EQ(TargetOfProductName(Vendor::kIntel, "rtx 4090"), std::nullopt);
}

TEST(ProductNameTest, ProductNamesGiveTheirTargetOrNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {"Tesla K80", "sm_37"},
      {"Tesla P100-PCIE...", "sm_60"},
      {"Tesla V100-SXM2-16GB", "sm_70"},
      {"Tesla T4", "sm_75"},
      {"GRID T4-16Q", "sm_75"},
      {"A100-SXM4-40GB", "sm_80"},
      {"NVIDIA A100 80GB PCIe", "sm_80"},
      {"NVIDIA A100-SXM...", "sm_80"},
      {"NVIDIA A10", "sm_86"},
      {"NVIDIA A16", "sm_86"},
      {"NVIDIA L40S", "sm_89"},
      {"NVIDIA H100 80GB HBM3", "sm_90"},
      {"NVIDIA GH200 480GB", "sm_90"},
      {"NVIDIA B200", "sm_100"},
      {"NVIDIA GB200", "sm_100"},
      {"NVIDIA B300 SXM6 AC", "sm_103"},
      {"NVIDIA GB10", "sm_121"},
      {"NVIDIA GeForce GTX 750 Ti", "sm_50"},
      {"NVIDIA GeForce GT 1030", "sm_61"},
      {"NVIDIA GeForce RTX 2080 ...", "sm_75"},
      {"GeForce RTX 208...", "sm_75"},
      {"NVIDIA GeForce RTX 3050", "sm_86"},
      {"NVIDIA GeForce RTX 3050 Laptop GPU", "sm_86"},
      {"NVIDIA GeForce RTX 3050 A Laptop GPU", "sm_89"},
      {"NVIDIA GeForce RTX 4080 SUPER", "sm_89"},
      {"NVIDIA GeForce RTX 5090", "sm_120"},
      {"Quadro RTX 6000", "sm_75"},
      {"Quadro RTX 8000", "sm_75"},
      {"NVIDIA RTX 6000 Ada", "sm_89"},
      {"NVIDIA RTX A6000", "sm_86"},
      {"NVIDIA RTX 6000 Ada Gene...", "sm_89"},
      {"NVIDIA RTX PRO 6000 Blac...", "sm_120"},
      {"GeForce GTX TITAN X", "sm_52"},
      {"TITAN X (Pascal)", "sm_61"},
      {"NVIDIA TITAN V", "sm_70"},
      // Cut too short, shared by several chips, too old or too new.
      {"NVIDIA GeForce ...", ""},
      {"NVIDIA A10...", ""},
      {"NVIDIA RTX 6000...", ""},
      {"NVIDIA GeForce RTX 3050 ...", ""},
      {"GeForce GT 730", ""},
      {"GeForce 820M", ""},
      {"GeForce GTX 860M", ""},
      {"Quadro 4000", ""},
      {"NVIDIA GeForce RTX 9090", ""},
      {"NVIDIA Graphics Device", ""},
      {"...", ""},
      {"", ""},
  };
  for (const auto& [name, target] : cases) {
    EXPECT_EQ(NvidiaTargetFromProductName(name).value_or(""), target) << name;
  }
}

}  // namespace
}  // namespace gputwin
