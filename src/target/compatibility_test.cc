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

TEST(RulesTest, AGpuNewerThanTheTableIsUnknownUnlessTheNamesMatch) {
  EXPECT_EQ(On("gfx1154", {Object("gfx11-generic")}),
            Unknown(Reason::kUnknownGpu, "gfx11-generic"));
  EXPECT_EQ(On("gfx1154", {Object("gfx1100"), Object("gfx1154")}),
            Runs("gfx1154"));
  EXPECT_EQ(On("sm_129", {Cubin("sm_120")}),
            Unknown(Reason::kUnknownGpu, "sm_120"));
  EXPECT_EQ(On("sm_129", {Cubin("sm_129")}), Runs("sm_129"));
  EXPECT_EQ(On("sm_129", {Object("gfx1100")}), Fails());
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

TEST(CoveringTargetsTest, AFamilyReplacesSeveralProcessorsButNotOne) {
  std::vector<GpuTarget> gpus;
  for (const char* name :
       {"gfx1151", "gfx1100", "gfx90a:xnack+", "gfx90a:xnack-", "gfx942",
        "gfx1154", "sm_89", "sm_86", "sm_90", "sm_103", "sm_100", "sm_109"}) {
    gpus.push_back(*ParseGpuTarget(name));
  }
  EXPECT_THAT(CoveringTargets(Vendor::kAmd, gpus),
              ElementsAre("gfx90a", "gfx942", "gfx11-generic", "gfx1154"));
  EXPECT_THAT(CoveringTargets(Vendor::kNvidia, gpus),
              ElementsAre("sm_86", "sm_90", "sm_100", "sm_109"));
}

}  // namespace
}  // namespace gputwin
