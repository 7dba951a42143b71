#include <set>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/target/amd.h"
#include "src/target/intel.h"
#include "src/target/nvidia.h"
#include "src/target/pci_ids.h"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

TEST(AmdTest, VersionsNameProcessorsKnownOrNot) {
  EXPECT_EQ(*AmdProcessorFromVersion(90010), "gfx90a");
  EXPECT_EQ(*AmdProcessorFromVersion(110501), "gfx1151");
  EXPECT_EQ(*AmdProcessorFromVersion(130909), "gfx1399");
  for (const uint64_t bad :
       {0ULL, 942ULL, 90016ULL, 91000ULL, 1000000ULL, ~0ULL}) {
    EXPECT_FALSE(AmdProcessorFromVersion(bad).ok()) << bad;
  }
}

TEST(AmdTest, EveryRowIsConsistent) {
  for (const AmdProcessor& row : AmdProcessors()) {
    SCOPED_TRACE(std::string(row.name));
    EXPECT_EQ(FindAmdProcessor(row.name), &row);
    EXPECT_EQ(FindAmdProcessorByElfMach(row.elf_mach), &row);
    EXPECT_TRUE(ParseAmdTargetId(row.name).ok());
    const std::optional<uint32_t> version = AmdVersionOfProcessor(row.name);
    ASSERT_EQ(version.has_value(), !row.is_generic);
    if (version) {
      EXPECT_EQ(*AmdProcessorFromVersion(*version), AmdBaseProcessor(row.name));
    }
    if (!row.generic_family.empty()) {
      EXPECT_TRUE(FindAmdProcessor(row.generic_family)->is_generic);
    }
  }
}

TEST(AmdTest, TargetIdsArePrintedInCanonicalOrder) {
  EXPECT_EQ(ParseAmdTargetId("gfx90a:xnack-:sramecc+")->ToString(),
            "gfx90a:sramecc+:xnack-");
  EXPECT_EQ(*ParseAmdTargetId("gfx12-5-generic:xnack+"),
            (AmdTargetId{.processor = "gfx12-5-generic", .xnack = true}));
}

TEST(AmdTest, MalformedTargetIdsAreRefused) {
  for (const char* bad :
       {"", "gfx", "gfx000", "gfx90", "gfx90g", "gfx090a", "GFX90A", "gfx90a ",
        "gfx90a:", "gfx90a:xnack", "gfx90a:xnack+:xnack-", "gfx90a:ecc+",
        "gfx-generic", "gfx11--generic", "gfx-strict", "gfx1250-stri",
        "gfx12-generic-strict", "sm_80"}) {
    EXPECT_FALSE(ParseAmdTargetId(bad).ok()) << bad;
  }
  EXPECT_THAT(std::string(ParseAmdTargetId("\x1b[m").status().message()),
              HasSubstr("\"\\x1b[m\""));
}

TEST(AmdTest, GraphicsCoreDigitsAreNotTheTargets) {
  EXPECT_EQ(AmdProcessorFromGcVersion(11, 0, 1), "gfx1103");
  EXPECT_EQ(AmdProcessorFromGcVersion(9, 4, 2), "gfx90a");
  EXPECT_EQ(AmdProcessorFromGcVersion(11, 5, 6), "gfx1154");
  EXPECT_EQ(AmdProcessorFromGcVersion(11, 7, 1), "gfx1171");
  EXPECT_EQ(AmdProcessorFromGcVersion(11, 0, 257), std::nullopt);
}

TEST(AmdTest, OnlyTheIdTellsAnMi300aFromAnMi300x) {
  EXPECT_TRUE(IsAmdApu("gfx942", 0x74a0));
  EXPECT_FALSE(IsAmdApu("gfx942", 0x74a1));
  EXPECT_TRUE(IsAmdApu("gfx1151", 0));
  EXPECT_TRUE(IsAmdApu("gfx1170", 0));
}

TEST(NvidiaTest, TargetNamesRoundTrip) {
  for (const char* name : {"sm_80", "sm_90a", "compute_100f", "sm_990"}) {
    EXPECT_EQ(ParseNvidiaTarget(name)->ToString(), name);
  }
  for (const char* bad : {"", "sm_", "sm_8", "sm_080", "sm_+80", "sm_90af",
                          "sm_1000", "80", "compute_sm_80"}) {
    EXPECT_FALSE(ParseNvidiaTarget(bad).ok()) << bad;
  }
}

TEST(NvidiaTest, PtxVersionsNeedTheirCudaRelease) {
  EXPECT_EQ(CudaVersionForPtx({8, 4}), 12040);
  EXPECT_EQ(CudaVersionForPtx({9, 0}), 13000);
  EXPECT_EQ(CudaVersionForPtx({9, 2}), 13020);
  EXPECT_EQ(CudaVersionForPtx({42, 0}), std::nullopt);
  EXPECT_EQ(CudaVersionName(12040), "12.4");
}

TEST(NvidiaTest, ProductNamesGiveTheirTargetOrNothing) {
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

TEST(PciTest, IdsNameTheirChipProductAndTarget) {
  EXPECT_THAT(*FindPciGpu(0x10de, 0x2704),
              testing::FieldsAre(Vendor::kNvidia, "AD103", "GeForce RTX 4080",
                                 "sm_89"));
  EXPECT_EQ(FindPciGpu(0x1002, 0x74a1)->target, "gfx942");
  EXPECT_EQ(FindPciGpu(0x1002, 0x75a0)->target, "gfx950");
  EXPECT_EQ(FindPciGpu(0x8086, 0xe20b)->target, "bmg_g21");
  EXPECT_EQ(FindPciGpu(0x10de, 0x3000)->target, "");
}

TEST(PciTest, OtherFunctionsAreNotGpus) {
  EXPECT_FALSE(FindPciGpu(0x1002, 0x174a1));  // An MI300X in its low bits.
  EXPECT_FALSE(FindPciGpu(0x1002, 0xab38));   // Audio.
  EXPECT_FALSE(FindPciGpu(0x1002, 0x1478));   // A bridge.
  EXPECT_FALSE(FindPciGpu(0x1002, 0x7446));   // USB.
  EXPECT_FALSE(FindPciGpu(0x10de, 0x22a3));   // An NVSwitch.
  EXPECT_FALSE(FindPciGpu(0x8086, 0x7d1d));   // An NPU.
  EXPECT_FALSE(FindPciGpu(0x102b, 0x0532));   // A BMC's display.
}

bool IsInTargetTable(const PciGpu& gpu) {
  if (gpu.vendor == Vendor::kAmd)
    return FindAmdProcessor(gpu.target) != nullptr;
  if (gpu.vendor == Vendor::kIntel)
    return IntelIpVersionOfArchitecture(gpu.target).has_value();
  return FindNvidiaProcessor(ParseNvidiaTarget(gpu.target)->sm) != nullptr;
}

TEST(PciTest, TheSearchFindsExactlyTheListedIds) {
  for (const Vendor vendor : {Vendor::kAmd, Vendor::kNvidia, Vendor::kIntel}) {
    std::set<uint32_t> listed, found;
    ForEachPciGpu(vendor, [&](uint16_t id, const PciGpu& gpu) {
      listed.insert(id);
      EXPECT_TRUE(gpu.target.empty() || IsInTargetTable(gpu)) << gpu.target;
    });
    for (uint32_t id = 0; id <= 0xffff; ++id) {
      if (FindPciGpu(PciIdOfVendor(vendor), static_cast<uint16_t>(id)))
        found.insert(id);
    }
    EXPECT_GT(listed.size(), 200);
    EXPECT_EQ(found, listed);
  }
}

}  // namespace
}  // namespace gputwin
