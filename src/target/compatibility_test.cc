#include "src/target/compatibility.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;

Code Object(const char* target, int version = 6, int generic_version = 1) {
  return {Code::Kind::kCodeObject, Vendor::kAmd, target, version,
          generic_version};
}
Code Cubin(const char* target) {
  return {Code::Kind::kCubin, Vendor::kNvidia, target};
}
Code Ptx(const char* target, PtxVersion version = {8, 7}) {
  return {Code::Kind::kPtx, Vendor::kNvidia, target, 0, 0, version};
}

// The outcome, the reason and the target that they are about.
using Answer = std::tuple<Outcome, Reason, std::string>;
Answer Runs(const char* target) {
  return {Outcome::kRuns, Reason::kNone, target};
}
Answer Jit(const char* target) {
  return {Outcome::kRunsByJit, Reason::kNone, target};
}
Answer Fails(Reason reason = Reason::kNoCode, const char* target = "") {
  return {Outcome::kDoesNotRun, reason, target};
}
Answer Unknown(Reason reason, const char* target) {
  return {Outcome::kUnknown, reason, target};
}

Answer On(const char* target, const std::vector<Code>& codes,
          std::optional<int> driver = std::nullopt) {
  std::vector<const Code*> builds;
  builds.reserve(codes.size());
  for (const Code& code : codes) builds.push_back(&code);
  GpuTarget gpu = *ParseGpuTarget(target);
  gpu.cuda_driver_version = driver;
  const Choice choice = ChooseCode(builds, gpu);
  return {choice.outcome, choice.reason,
          choice.code ? choice.code->target : ""};
}

TEST(AmdRulesTest, TheSpecificImageWinsOverTheGenericOne) {
  const std::vector<Code> codes = {Object("gfx11-generic"), Object("gfx1100")};
  EXPECT_EQ(On("gfx1100", codes), Runs("gfx1100"));
  EXPECT_EQ(On("gfx1151", codes), Runs("gfx11-generic"));
  EXPECT_EQ(On("gfx1200", codes), Fails());
}

TEST(AmdRulesTest, FamiliesAreNotRanges) {
  EXPECT_EQ(On("gfx90c", {Object("gfx9-generic")}), Runs("gfx9-generic"));
  EXPECT_EQ(On("gfx908", {Object("gfx9-generic")}), Fails());
  EXPECT_EQ(On("gfx941", {Object("gfx9-4-generic")}), Fails());
  EXPECT_EQ(On("gfx1250", {Object("gfx12-generic")}), Fails());
}

TEST(AmdRulesTest, FeaturesMustMatchUnlessAny) {
  EXPECT_EQ(On("gfx90a:sramecc+:xnack-", {Object("gfx90a")}), Runs("gfx90a"));
  EXPECT_EQ(On("gfx90a:xnack-", {Object("gfx90a:xnack+")}),
            Fails(Reason::kFeatureMismatch, "gfx90a:xnack+"));
  EXPECT_EQ(On("gfx90a:sramecc+", {Object("gfx90a:sramecc-:xnack+")}),
            Fails(Reason::kFeatureMismatch, "gfx90a:sramecc-:xnack+"));
  EXPECT_EQ(
      On("gfx942:xnack+", {Object("gfx942:xnack-"), Object("gfx9-4-generic")}),
      Runs("gfx9-4-generic"));
}

TEST(AmdRulesTest, AnUnknownFeatureMattersOnlyIfAStateHasNoCode) {
  EXPECT_EQ(On("gfx90a", {Object("gfx90a:xnack+")}),
            Unknown(Reason::kFeatureUnknown, "gfx90a:xnack+"));
  EXPECT_EQ(On("gfx90a", {Object("gfx90a:xnack+"), Object("gfx90a:xnack-")}),
            Runs("gfx90a:xnack-"));
}

TEST(AmdRulesTest, VersionsOutsideFourToSixAreExplained) {
  EXPECT_EQ(On("gfx1100", {Object("gfx1100", 4)}), Runs("gfx1100"));
  EXPECT_EQ(On("gfx1100", {Object("gfx1100", 3)}),
            Fails(Reason::kCodeObjectVersion, "gfx1100"));
  EXPECT_EQ(On("gfx1100", {Object("gfx1100", 7)}),
            Unknown(Reason::kCodeObjectVersion, "gfx1100"));
  EXPECT_EQ(On("gfx1100", {Object("gfx11-generic", 5)}),
            Fails(Reason::kCodeObjectVersion, "gfx11-generic"));
  EXPECT_EQ(On("gfx1100", {Object("gfx11-generic", 6, 0)}),
            Fails(Reason::kGenericVersion, "gfx11-generic"));
}

TEST(AmdRulesTest, AGenerationCanHaveSeveralFamilies) {
  const std::vector<Code> codes = {Object("gfx11-generic"),
                                   Object("gfx11-7-generic"),
                                   Object("gfx12-5-generic")};
  EXPECT_EQ(On("gfx1154", codes), Runs("gfx11-generic"));
  EXPECT_EQ(On("gfx1172", codes), Runs("gfx11-7-generic"));
  EXPECT_EQ(On("gfx1251:sramecc-", codes), Runs("gfx12-5-generic"));
  EXPECT_EQ(On("gfx1201", codes), Fails());
  EXPECT_EQ(On("gfx1170", {Object("gfx11-generic")}), Fails());
}

TEST(AmdRulesTest, AStrictProcessorIsATargetOfItsOwn) {
  EXPECT_EQ(On("gfx1250-strict:sramecc+", {Object("gfx1250-strict")}),
            Runs("gfx1250-strict"));
  EXPECT_EQ(On("gfx1250-strict", {Object("gfx1250"), Object("gfx12-generic")}),
            Fails());
  EXPECT_EQ(On("gfx1250", {Object("gfx1250-strict")}), Fails());
  EXPECT_EQ(On("gfx1250-strict", {Object("gfx12-5-generic")}),
            Unknown(Reason::kUnknownCode, "gfx12-5-generic"));
}

TEST(AmdRulesTest, OnlyItsFamilyIsUnknownOfAGpuNewerThanTheTable) {
  EXPECT_EQ(On("gfx1159", {Object("gfx1100"), Object("gfx1159")}),
            Runs("gfx1159"));
  EXPECT_EQ(On("gfx1159:xnack-", {Object("gfx1159:xnack+")}),
            Fails(Reason::kFeatureMismatch, "gfx1159:xnack+"));
  EXPECT_EQ(On("gfx1159", {Object("gfx1151"), Object("gfx12-generic")}),
            Fails());
  EXPECT_EQ(On("gfx1159", {Object("gfx1151"), Object("gfx11-generic")}),
            Unknown(Reason::kUnknownGpu, "gfx11-generic"));
  EXPECT_EQ(On("gfx1400", {Object("amdgcn-0xee", 6, 0)}),
            Unknown(Reason::kUnknownGpu, "amdgcn-0xee"));
}

TEST(AmdRulesTest, ANewFamilyMayAdoptAProcessorThatHasNone) {
  EXPECT_EQ(On("gfx90a", {Object("gfx9-1-generic")}),
            Unknown(Reason::kUnknownCode, "gfx9-1-generic"));
  EXPECT_EQ(On("gfx90a", {Object("amdgcn-0xee")}),
            Unknown(Reason::kUnknownCode, "amdgcn-0xee"));
  EXPECT_EQ(
      On("gfx90a", {Object("gfx14-generic"), Object("amdgcn-0xee", 6, 0)}),
      Fails());
  EXPECT_EQ(On("gfx900", {Object("gfx9-1-generic")}), Fails());
}

TEST(NvidiaRulesTest, TheRulesHoldBeyondTheTable) {
  EXPECT_EQ(On("sm_129", {Cubin("sm_120")}), Runs("sm_120"));
  EXPECT_EQ(On("sm_129", {Cubin("sm_125f")}), Runs("sm_125f"));
  EXPECT_EQ(On("sm_130", {Cubin("sm_130a")}), Runs("sm_130a"));
  EXPECT_EQ(On("sm_130", {Cubin("sm_120"), Ptx("compute_80")}),
            Jit("compute_80"));
  EXPECT_EQ(On("sm_107", {Ptx("compute_105f")}), Jit("compute_105f"));
  EXPECT_EQ(On("sm_131",
               {Cubin("sm_120"), Cubin("sm_130a"), Cubin("sm_132"),
                Ptx("compute_120f"), Ptx("compute_140"), Object("gfx1100")}),
            Fails());
  EXPECT_EQ(On("sm_130", {Ptx("compute_80", {9, 4})}, 13030),
            Fails(Reason::kPtxTooNew, "compute_80"));
}

TEST(TegraRulesTest, ItsMachineCodeRunsOnNoOtherProcessor) {
  for (const auto& [tegra, later] : {std::pair("sm_32", "sm_35"),
                                     {"sm_53", "sm_54"},
                                     {"sm_62", "sm_63"},
                                     {"sm_72", "sm_75"},
                                     {"sm_87", "sm_89"},
                                     {"sm_110", "sm_111"}}) {
    EXPECT_EQ(On(tegra, {Cubin(tegra)}), Runs(tegra));
    EXPECT_EQ(On(later, {Cubin(tegra)}, 13040), Fails(Reason::kNoCode, tegra));
  }
  EXPECT_EQ(On("sm_103", {Cubin("sm_101")}), Fails());
  EXPECT_EQ(On("sm_89", {Cubin("sm_87"), Cubin("sm_80")}), Runs("sm_80"));
  EXPECT_EQ(On("sm_89", {Ptx("compute_87")}), Jit("compute_87"));
}

TEST(TegraRulesTest, DesktopMachineCodeNeedsOrinAndANewDriver) {
  for (const auto& [tegra, desktop] : {std::pair("sm_32", "sm_30"),
                                       {"sm_53", "sm_52"},
                                       {"sm_62", "sm_61"},
                                       {"sm_72", "sm_70"}}) {
    EXPECT_EQ(On(tegra, {Cubin(desktop)}), Fails(Reason::kNoCode, desktop));
  }
  EXPECT_EQ(On("sm_87", {Cubin("sm_80")}, 13010),
            Fails(Reason::kNoCode, "sm_80"));
  EXPECT_EQ(On("sm_87", {Cubin("sm_80")}, 13020), Runs("sm_80"));
  EXPECT_EQ(On("sm_87", {Cubin("sm_86")}),
            Unknown(Reason::kUnknownCode, "sm_86"));
  EXPECT_EQ(On("sm_87", {Cubin("sm_80"), Ptx("compute_80")}, 12080),
            Jit("compute_80"));
  EXPECT_EQ(On("sm_101", {Cubin("sm_100"), Cubin("sm_100f")}, 13020), Fails());
}

TEST(TegraRulesTest, ThorHasTwoNumbers) {
  EXPECT_EQ(On("sm_110", {Cubin("sm_101")}), Runs("sm_101"));
  EXPECT_EQ(On("sm_101", {Cubin("sm_110")}), Runs("sm_110"));
  EXPECT_EQ(On("sm_110", {Ptx("compute_101a")}), Jit("compute_101a"));
  EXPECT_EQ(On("sm_103", {Ptx("compute_101f")}), Fails());
}

TEST(NvidiaRulesTest, ACubinRunsOnLaterMinorsOfItsMajor) {
  const std::vector<Code> codes = {Cubin("sm_86"), Cubin("sm_80"),
                                   Cubin("sm_103")};
  EXPECT_EQ(On("sm_89", codes), Runs("sm_86"));
  EXPECT_EQ(On("sm_80", codes), Runs("sm_80"));
  EXPECT_EQ(On("sm_90", codes), Fails());
  EXPECT_EQ(On("sm_100", codes), Fails());
}

TEST(NvidiaRulesTest, SuffixesNarrowTheReach) {
  EXPECT_EQ(On("sm_90", {Cubin("sm_90"), Cubin("sm_90a")}), Runs("sm_90a"));
  EXPECT_EQ(On("sm_103", {Cubin("sm_100a"), Ptx("compute_100a")}), Fails());
  EXPECT_EQ(On("sm_103", {Cubin("sm_100f")}), Runs("sm_100f"));
  EXPECT_EQ(On("sm_121", {Ptx("compute_120f")}), Jit("compute_120f"));
  EXPECT_EQ(On("sm_110", {Ptx("compute_100f")}), Fails());
  EXPECT_EQ(On("sm_100", {Ptx("compute_103f")}), Fails());
}

TEST(NvidiaRulesTest, PtxNeedsADriverThatKnowsItsVersion) {
  EXPECT_EQ(On("sm_120", {Ptx("compute_80")}, 12080), Jit("compute_80"));
  EXPECT_EQ(On("sm_90", {Ptx("compute_80")}, 12040),
            Fails(Reason::kPtxTooNew, "compute_80"));
  EXPECT_EQ(On("sm_90", {Ptx("compute_80", {42, 0})}, 13000),
            Fails(Reason::kPtxTooNew, "compute_80"));
  EXPECT_EQ(On("sm_90", {Ptx("compute_80", {42, 0})}, 46000),
            Unknown(Reason::kUnknownCode, "compute_80"));
  EXPECT_EQ(On("sm_86", {Ptx("compute_86"), Cubin("sm_80")}), Runs("sm_80"));
  EXPECT_EQ(On("sm_75", {Ptx("compute_80")}), Fails());
}

TEST(GpuTargetTest, OnlyWhatAGpuCanBeIsAccepted) {
  EXPECT_EQ(ParseGpuTarget("sm_90a")->target, "sm_90");
  EXPECT_EQ(ParseGpuTarget("pvc")->vendor, Vendor::kIntel);
  for (const char* bad : {"", "gfx11-generic", "gfx1100:xnack+",
                          "gfx900:sramecc-", "sm_x", "mi300x"}) {
    EXPECT_FALSE(ParseGpuTarget(bad).ok()) << bad;
  }
}

std::vector<std::string> Cover(Vendor vendor,
                               std::initializer_list<const char*> names) {
  std::vector<GpuTarget> gpus;
  for (const char* name : names) gpus.push_back(*ParseGpuTarget(name));
  return CoveringTargets(vendor, gpus);
}

TEST(CoveringTargetsTest, AFamilyReplacesSeveralProcessorsButNotOne) {
  EXPECT_THAT(
      Cover(Vendor::kAmd, {"gfx1151", "gfx1100", "gfx90a:xnack+",
                           "gfx90a:xnack-", "gfx942", "gfx1159", "sm_89"}),
      ElementsAre("gfx90a", "gfx942", "gfx11-generic", "gfx1159"));
  EXPECT_THAT(Cover(Vendor::kAmd, {"gfx1251", "gfx1250-strict", "gfx1250"}),
              ElementsAre("gfx12-5-generic", "gfx1250-strict"));
}

TEST(CoveringTargetsTest, AnEarlierMinorCoversAllButATegra) {
  EXPECT_THAT(
      Cover(Vendor::kNvidia, {"sm_89", "sm_87", "sm_86", "sm_90", "sm_103",
                              "sm_101", "sm_100", "sm_109", "gfx942"}),
      ElementsAre("sm_86", "sm_87", "sm_90", "sm_100", "sm_101"));
  EXPECT_THAT(Cover(Vendor::kNvidia, {"sm_87", "sm_89"}),
              ElementsAre("sm_87", "sm_89"));
}

}  // namespace
}  // namespace gputwin
