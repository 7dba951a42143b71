#include "src/backends/target_list.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;
using namespace std::string_literals;

TEST(TargetListTest, SavedFormsReadAsACleanList) {
  for (const std::string& text :
       {"gfx000\ngfx90a\ngfx11-generic\n"s,
        "\xef\xbb\xbfgfx90a:xnack-\r\n\r\n# two\r\n  GFX11-generic # last"s}) {
    const ProbeResult result = ParseTargetList(text, "t.lst");
    EXPECT_THAT(result.devices,
                ElementsAre(HasTarget("gfx90a"), HasTarget("gfx11-generic")));
    EXPECT_THAT(result.findings, IsEmpty());
  }
}

TEST(TargetListTest, LineMayHoldSeveralTargets) {
  for (const char* text :
       {"gfx90a;gfx942", "gfx000 gfx90a, gfx942 # gfx908\n",
        "\"gfx90a:sramecc+:xnack-;gfx942:xnack+\"\n", "gfx90a and gfx942\n"}) {
    const ProbeResult result = ParseTargetList(text, "t.lst");
    EXPECT_THAT(result.devices,
                ElementsAre(HasTarget("gfx90a"), HasTarget("gfx942")));
    EXPECT_THAT(result.findings, IsEmpty());
  }
  EXPECT_THAT(ParseTargetList("gfx90a;gfx9;sm_90", "t.lst").findings,
              ElementsAre(Says("target-list-unknown", "gfx9"),
                          Says("target-list-unknown", "sm_90")));
}

TEST(TargetListTest, UnknownTargetIsNamedWithItsLine) {
  const ProbeResult result =
      ParseTargetList("\r\ngfx1399\r\nsm_90\r\n", "t.lst");
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("gfx1399")));
  EXPECT_THAT(result.findings,
              ElementsAre(Field(&Finding::subject, "t.lst:2"),
                          Field(&Finding::subject, "t.lst:3")));
}

}  // namespace
}  // namespace gputwin
