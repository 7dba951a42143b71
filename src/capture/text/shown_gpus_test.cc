// One machine shown twice, and two machines in one text.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "src/base/text.h"
#include "tools/testing/recordings/outcome.h"

namespace gputwin {
namespace {

using ::testing::FieldsAre;
using ::testing::HasSubstr;

std::string Rocminfo(const char* target, const char* uuid = "GPU-1") {
  return Cat("Agent 1\n Name: AMD EPYC\n Device Type: CPU\nAgent 2\n Name: ",
             target, "\n Uuid: ", uuid, "\n Device Type: GPU\n*** Done ***\n");
}

std::string SyclLs(int number, const char* gpu) {
  return Cat("[level_zero:gpu][level_zero:", number, "] Level-Zero, Intel(R) ",
             gpu, " [1.6]\n");
}

std::string NamedNode(int version) {
  return Cat("nodes/1/properties:gfx_target_version ", version, "\n");
}

std::string UnnamedNodes(int version) {
  return Cat("$ cat nodes/*/properties | grep gfx\ngfx_target_version 0\n",
             "gfx_target_version ", version, "\n");
}

constexpr const char* kA770 = "Arc(TM) A770 Graphics 12.55.8";
constexpr const char* kB580 = "Arc(TM) B580 Graphics 20.1.0";
constexpr const char* kT4OnBus = "01:00.0 0302: 10de:1eb8\n";

TEST(ShownGpusTest, OnlyASecondRunThatDiffersIsTold) {
  const struct {
    std::string first;
    std::string other;
    const char* target;
  } cases[] = {
      {Rocminfo("gfx90a"), Rocminfo("gfx1100"), "gfx90a"},
      {Rocminfo("gfx90a"), Rocminfo("gfx90a", "GPU-2"), "gfx90a"},
      {SyclLs(0, kA770), SyclLs(0, kB580), "acm_g10"},
      {NamedNode(90010), NamedNode(110000), "gfx90a"},
      {UnnamedNodes(90010), UnnamedNodes(110000), "gfx90a"},
      {NamedNode(90010), UnnamedNodes(110000), "gfx90a"},
      {NamedNode(90010), Rocminfo("gfx1100"), "gfx90a"},
      {kT4OnBus, "01:00.0 0302: 10de:20b0\n", "sm_75"},
      {kT4OnBus, "01:00.0 3D controller: NVIDIA Corporation AD104GL [L4]\n",
       "sm_75"},
      {"name, pci.bus_id\nNVIDIA L4, 00000000:01:00.0\n", kT4OnBus, "sm_89"},
      {"GPU 0: NVIDIA L4 (UUID: GPU-1)\n",
       "[cuda:gpu][cuda:0] NVIDIA CUDA BACKEND, Tesla T4 7.5 [CUDA 12.2]\n",
       "sm_89"}};
  for (const auto& [first, other, target] : cases) {
    EXPECT_THAT(OutcomeOf(first + first), FieldsAre(target, "")) << first;
    EXPECT_THAT(OutcomeOf(first + other),
                FieldsAre(target, HasSubstr("more than one machine")))
        << first << other;
  }
}

TEST(ShownGpusTest, ToolsThatAgreeAreOneMachine) {
  EXPECT_THAT(
      OutcomeOf(NamedNode(90010) + UnnamedNodes(90010) + Rocminfo("gfx90a")),
      FieldsAre("gfx90a", ""));
  EXPECT_THAT(OutcomeOf(Cat(
                  "01:00.0 3D controller: NVIDIA Corporation TU104GL [Tesla "
                  "T4] (rev a1)\n",
                  kT4OnBus, "name, pci.bus_id\nTesla T4, 00000000:01:00.0\n")),
              FieldsAre("sm_75", ""));
}

TEST(ShownGpusTest, OverriddenTargetIsNoSecondMachine) {
  for (const char* id : {"", "nodes/1/properties:device_id 29695\n"}) {
    EXPECT_THAT(
        OutcomeOf(Cat(NamedNode(100302), id,
                      "Agent 1\n Name: gfx1030\n Chip ID: 29695(0x73ff)\n"
                      "*** Done ***\n")),
        FieldsAre("gfx1032", ""));
  }
}

TEST(ShownGpusTest, RunWithFewerGpusAddsNone) {
  EXPECT_THAT(OutcomeOf(SyclLs(0, kB580) + SyclLs(0, kA770) + SyclLs(1, kB580)),
              FieldsAre("acm_g10 bmg_g21", ""));
}

TEST(ShownGpusTest, FileThatASecondTryReadsIsRead) {
  constexpr const char* kDenied =
      "cat: nodes/1/properties: Operation not permitted\n";
  EXPECT_THAT(OutcomeOf(kDenied + NamedNode(90010)), FieldsAre("gfx90a", ""));
  EXPECT_THAT(OutcomeOf(NamedNode(90010) + kDenied), FieldsAre("gfx90a", ""));
}

}  // namespace
}  // namespace gputwin
