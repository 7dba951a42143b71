#include "src/check/judge.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fakes/simulated_host.h"
#include "src/check/test_binaries.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::SizeIs;

Verdict VerdictOn(const MachineProfile& machine, const Binary& binary) {
  return JudgeBinary(binary, machine).at(0).verdict;
}

TEST(JudgeBinaryTest, OtherVendorsAreLeftOutOnlyBesideTheFilesOwn) {
  MachineProfile machine{
      .groups = {{{Vendor::kAmd, "gfx1100"}}, {{Vendor::kNvidia, "sm_89"}}}};
  const Binary app = ProgramOf(Cubin("sm_89"));
  EXPECT_THAT(JudgeBinary(app, machine), SizeIs(2)) << "a list of targets";
  machine.vendors = {Vendor::kAmd, Vendor::kNvidia};
  EXPECT_THAT(JudgeBinary(app, machine),
              ElementsAre(Field(&Judgement::group, &machine.groups[1])));
}

TEST(JudgeBinaryTest, CudaRuntimeMustNotBeOfALaterMajorVersion) {
  const MachineProfile machine{.groups = {{{Vendor::kNvidia, "sm_90", 12080}}}};
  EXPECT_TRUE(VerdictOn(machine, ProgramOf(Cubin("sm_90"), {"libcudart.so.12"}))
                  .Runs());
  const Verdict verdict =
      VerdictOn(machine, ProgramOf(Cubin("sm_90"), {"libcudart.so.13"}));
  EXPECT_EQ(verdict.outcome, Outcome::kDoesNotRun);
  EXPECT_EQ(verdict.explanation,
            "it needs CUDA 13, but the driver is for CUDA 12.8");
}

TEST(JudgeBinaryTest, FaultInTheCodeIsToldBeforeAnObstacle) {
  const MachineProfile machine{.groups = {{{Vendor::kNvidia, "sm_90", 12080}}}};
  EXPECT_EQ(
      VerdictOn(machine, ProgramOf(Cubin("sm_80"), {"libcudart.so.13"})).reason,
      Reason::kNoCode);
}

TEST(JudgeBinaryTest, CodeObjectVersion6NeedsHip62) {
  MachineProfile machine{.groups = {{{Vendor::kAmd, "gfx90a:xnack-"}}},
                         .hip_version = "6.1.2"};
  const Binary app = ProgramOf(AmdCode("gfx90a", 6));
  EXPECT_EQ(VerdictOn(machine, app).flag,
            "--offload-arch=gfx90a -mcode-object-version=5");
  machine.hip_version = "6.2.0";
  EXPECT_TRUE(VerdictOn(machine, app).Runs());
}

TEST(JudgeBinaryTest, FileThatBringsItsOwnHipIgnoresTheMachines) {
  const SimulatedHost host({.files = {{"/home/app/libamdhip64.so.6", {}}}});
  MachineProfile machine{.groups = {{{Vendor::kAmd, "gfx90a"}}},
                         .hip_version = "6.0.0"};
  Binary app = ProgramOf(AmdCode("gfx90a", 6), {"libamdhip64.so.6"});
  app.files = &host.files();
  app.dependencies.runpath = {"$ORIGIN"};
  EXPECT_TRUE(VerdictOn(machine, app).Runs());
  machine.hip_library = {"/opt/libamdhip64.so.6", SearchStep::kLibraryPath};
  EXPECT_FALSE(VerdictOn(machine, app).Runs());
}

TEST(JudgeBinaryTest, OverrideMustSuitTheRealProcessor) {
  const auto outcome = [](const char* real, const char* claimed) {
    return VerdictOn({.groups = {{{Vendor::kAmd, claimed}, real}}},
                     ProgramOf(AmdCode(claimed)))
        .outcome;
  };
  EXPECT_EQ(outcome("gfx1032", "gfx1030"), Outcome::kRuns);
  EXPECT_EQ(outcome("gfx1100", "gfx1101"), Outcome::kUnknown);
  EXPECT_EQ(outcome("gfx1100", "gfx1030"), Outcome::kDoesNotRun);
}

}  // namespace
}  // namespace gputwin
