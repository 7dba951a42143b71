#include "src/inventory/kfd_as_hsa.h"

#include "fakes/snapshot_files.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

Facts GpuAsHsa(Facts facts) {
  return KfdAsHsa({.devices = {{.facts = std::move(facts)}}},
                  SnapshotFiles(Snapshot()))
      .devices.at(0)
      .facts;
}

TEST(KfdAsHsaTest, WorksOutAttributesAndMarksThemInferred) {
  Facts kfd;
  kfd.Set(fact::kTarget, "gfx90a");
  kfd.Set(fact::kSramecc, true);
  kfd.SetNumber("kfd.max_waves_per_simd", 8);
  kfd.SetNumber("kfd.simd_per_cu", 4);
  const Facts hsa = GpuAsHsa(kfd);
  EXPECT_EQ(hsa.Text("hsa.isa.0.name"), "amdgcn-amd-amdhsa--gfx90a:sramecc+");
  ASSERT_EQ(hsa.Number("hsa.max_waves_per_cu"), 32);
  EXPECT_EQ(hsa.Find("hsa.max_waves_per_cu")->basis, Basis::kInferred);
}

TEST(KfdAsHsaTest, WhatKfdDoesNotTellStaysUnknown) {
  const Facts hsa = GpuAsHsa({});
  for (const char* name : {"hsa.name", "hsa.max_waves_per_cu", "hsa.pool_count",
                           "hsa.cache_size.0"})
    EXPECT_EQ(hsa.Find(name), nullptr) << name;
}

TEST(KfdAsHsaTest, CpusComeFirstUnderTheirModelName) {
  const Snapshot machine{
      .files = {{"/proc/cpuinfo", {.content = "model name\t: AMD EPYC\n"}}}};
  const ProbeResult hsa =
      KfdAsHsa({.devices = {Device()}, .other_agents = {Facts()}},
               SnapshotFiles(machine));
  EXPECT_EQ(hsa.other_agents[0].Text("hsa.name"), "AMD EPYC");
  EXPECT_EQ(hsa.devices[0].facts.Get(fact::kHsaIndex), 1);
}

}  // namespace
}  // namespace gputwin
