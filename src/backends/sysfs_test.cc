#include "src/backends/sysfs.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;

TEST(KfdPropertiesTest, ReadsOnlyLinesOfAKeyAndANumber) {
  const KfdProperties properties("max_size 1\nSIZE 2\nname vega\nlast -3\n");
  EXPECT_EQ(properties.Get("size"), 2);
  EXPECT_EQ(properties.Get("name"), std::nullopt);
  EXPECT_EQ(properties.Get("last"), std::nullopt);
}

TEST(SysfsTest, NumberedEntriesComeInNumericOrder) {
  const SimulatedHost host(
      WithFiles("/n/", {{"10", ""}, {"9", ""}, {"x", ""}}));
  EXPECT_THAT(ListNumbered(host.files(), "/n").value(), ElementsAre(9, 10));
}

TEST(SysfsTest, OnlyAnAttributeThatIsThereAndUnreadableIsAFinding) {
  Snapshot machine = WithFiles("/", {{"plain", " 1\n"}});
  machine.files["/denied"].error = "EACCES";
  const SimulatedHost host(machine);
  ProbeResult result;
  EXPECT_EQ(ReadAttribute(host.files(), "/plain", code::kPciUnreadable, result),
            "1");
  for (const char* path : {"/absent", "/denied"}) {
    EXPECT_EQ(ReadAttribute(host.files(), path, code::kPciUnreadable, result),
              std::nullopt);
  }
  EXPECT_THAT(result.findings,
              ElementsAre(Field(&Finding::subject, "/denied")));
}

}  // namespace
}  // namespace gputwin
