#include "src/target/intel.h"

#include "gtest/gtest.h"
#include "src/target/pci_ids.h"

namespace gputwin {
namespace {

TEST(IntelTest, TheSteppingDoesNotChangeTheArchitecture) {
  EXPECT_EQ(IntelArchitecture(0x05004000), "bmg_g21");
  EXPECT_EQ(IntelArchitecture(0x030dc008), "acm_g10");
  EXPECT_EQ(IntelArchitecture(0x030f0007), "pvc");
  EXPECT_EQ(IntelArchitecture(0x02400009), "skl");
  EXPECT_EQ(IntelArchitecture(0x07810004), "nvl_s");
  EXPECT_EQ(IntelArchitecture(0x07814001), "nvl_u");
  EXPECT_EQ(IntelArchitecture(0x08c28004), "nvl_p");
  EXPECT_EQ(IntelArchitecture(0x08c2c000), "cri");
  EXPECT_EQ(IntelArchitecture(0), std::nullopt);
}

TEST(IntelTest, XeIsTheKernelDriverFromXe2On) {
  for (const uint16_t id :
       {0x64a0, 0xe20b, 0xfd80, 0xd740, 0xd741, 0xd750, 0x674c})
    EXPECT_EQ(IntelKernelDriver(FindPciGpu(0x8086, id)->target), "xe") << id;
  EXPECT_EQ(IntelKernelDriver("arl_h"), "i915");
}

TEST(IntelTest, ProductNamesGiveTheirArchitectureOrNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {"Intel(R) Arc(TM) A770 Graphics", "acm_g10"},
      {"Intel(R) Arc(TM) A380 Graphics", "acm_g11"},
      {"Intel(R) Arc(TM) B580 Graphics", "bmg_g21"},
      {"Intel(R) Arc(TM) 140V GPU (16GB)", "lnl_m"},
      {"Intel(R) Data Center GPU Max 1550", "pvc"},
      {"Intel(R) Data Center GPU Flex 140", "acm_g11"},
      {"Intel(R) UHD Graphics 770", "adl_s"},
      {"Intel(R) Graphics [0x56a5]", "acm_g11"},
      {"Intel(R) UHD Graphics 630", ""},
      {"Intel(R) Iris(R) Xe Graphics", ""},
      {"Intel(R) Graphics [0x", ""},
  };
  for (const auto& [name, architecture] : cases) {
    EXPECT_EQ(IntelArchitecture(IntelIpVersionFromProductName(name).value_or(0))
                  .value_or(""),
              architecture)
        << name;
  }
}

}  // namespace
}  // namespace gputwin
