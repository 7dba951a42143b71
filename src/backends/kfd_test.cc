#include "fakes/mocks.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using namespace std::string_literals;

constexpr const char* kNodes = "/sys/devices/virtual/kfd/kfd/topology/nodes/";

TEST(KfdTest, NodesComeInNumericOrderDespiteGapsAndStrayFiles) {
  const ProbeResult result = AskBackend(
      source::kKfd,
      WithFiles(kNodes,
                {{"10/properties", "gfx_target_version 110000\n"},
                 {"2/properties", "gfx_target_version 90010\n"},
                 {"1/properties", "simd_count 0\ngfx_target_version 0\n"},
                 {"3", "stray"},
                 {".DS_Store", ""}}));
  EXPECT_THAT(result.devices,
              ElementsAre(HasTarget("gfx90a"), HasTarget("gfx1100")));
  EXPECT_THAT(result.findings, IsEmpty());
}

TEST(KfdTest, NodesThatARecordingLacksAreWarnedOf) {
  Snapshot machine =
      WithFiles(kNodes, {{"1/name", "aldebaran\n"},
                         {"2/properties", "gfx_target_version 90010\n"},
                         {"5/properties", "gfx_target_version 90010\n"}});
  machine.closed = false;
  machine.partial = true;
  const ProbeResult result = AskBackend(source::kKfd, machine);
  EXPECT_THAT(result.devices, testing::SizeIs(2));
  EXPECT_THAT(result.findings,
              ElementsAre(Says("not-recorded", "a GPU may be missing"),
                          Says("not-recorded", "no node 3-4")));
  EXPECT_THAT(result.findings,
              testing::Each(Field(&Finding::severity, Severity::kWarning)));
}

TEST(KfdTest, SavedFormsReadAsACleanFile) {
  for (const std::string& text :
       {"gfx_target_version 90402\r\n"s,
        "\xef\xbb\xbfGFX_TARGET_VERSION\t90402"s,
        "\n$ cat properties\ngfx_target_version 90402\n\0\0\0"s}) {
    EXPECT_THAT(
        AskBackend(source::kKfd, WithFiles(kNodes, {{"0/properties", text}}))
            .devices,
        ElementsAre(HasTarget("gfx942")));
  }
}

TEST(KfdTest, DeniedNodeDoesNotHideTheNextGpu) {
  const ProbeResult result =
      AskBackend(source::kKfd, MachineBuilder()
                                   .AddGpu("gfx90a", {.denied_by_cgroup = true})
                                   .AddGpu("gfx1100")
                                   .Build());
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("gfx1100")));
  EXPECT_THAT(result.findings, ElementsAre(Says("kfd-node-unreadable",
                                                "Operation not permitted")));
}

TEST(KfdTest, OldKernelIsAnsweredFromTheDeviceId) {
  const ProbeResult result = AskBackend(
      source::kKfd,
      WithFiles(kNodes,
                {{"0/properties",
                  "cpu_cores_count 4\nsimd_count 256\ndevice_id 26720\n"},
                 {"1/properties", "simd_count 256\ndevice_id 1\n"}}));
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("gfx900"), HasTarget("")));
  EXPECT_EQ(result.devices[0].facts.Find("target")->basis, Basis::kInferred);
  EXPECT_THAT(result.findings, ElementsAre(HasCode("kfd-node-unnamed")));
}

TEST(KfdTest, CutVersionIsNoTarget) {
  const ProbeResult result = AskBackend(
      source::kKfd,
      WithFiles(kNodes, {{"0/properties", "gfx_target_version 11000"},
                         {"1/properties", "cpu_cor"}}));
  EXPECT_FALSE(result.NamesGpu());
  EXPECT_THAT(result.findings, ElementsAre(HasCode("kfd-node-unnamed"),
                                           HasCode("kfd-node-malformed")));
}

TEST(KfdTest, CutAddressIsUnknownAndNoOtherAddress) {
  const ProbeResult result = AskBackend(
      source::kKfd,
      WithFiles(kNodes, {{"1/properties",
                          "gfx_target_version 110000\nlocation_id 76"}}));
  ASSERT_THAT(result.devices, ElementsAre(HasTarget("gfx1100")));
  EXPECT_EQ(result.devices[0].pci_address(), "");
  EXPECT_THAT(result.findings, ElementsAre(HasCode("property-unreadable")));
}

TEST(KfdTest, TouchesNoDeviceNodeAndStartsNoProbe) {
  const SimulatedHost machine(Machine({"mi300x"}));
  MockHost host(machine);
  EXPECT_CALL(host.mock_files, Read(HasSubstr("/topology/"))).Times(2);
  EXPECT_CALL(host.mock_files, CheckOpen).Times(0);
  EXPECT_CALL(host.mock_probes, Run).Times(0);
  EXPECT_THAT(Detect(host).devices, ElementsAre(HasTarget("gfx942")));
}

}  // namespace
}  // namespace gputwin
