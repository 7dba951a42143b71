#include "fakes/simulated_host.h"

#include <string>
#include <vector>

#include "fakes/snapshot_files.h"
#include "gtest/gtest.h"
#include "src/host/errors.h"

namespace gputwin {
namespace {

TEST(SimulatedHostTest, TakesNothingFromTheRealMachine) {
  const SimulatedHost host({});
  EXPECT_EQ(host.files().List("/proc").status(), NotRecorded());
  EXPECT_EQ(host.environment().GetVariables("PATH").status(), NotRecorded());
  EXPECT_EQ(host.environment().OperatingSystem().status(), NotRecorded());
  EXPECT_EQ(host.environment().HostName().status(), NotRecorded());
  EXPECT_EQ(host.environment().CurrentUser().status(), NotRecorded());
}

TEST(SimulatedHostTest, VariablesAreChosenByPrefix) {
  const SimulatedHost host(
      {.environment = Variables{{"HIP_A", "1"}, {"NO_HIP_B", "2"}}});
  EXPECT_EQ(host.environment().GetVariables("HIP_").value(),
            (Variables{{"HIP_A", "1"}}));
}

TEST(SimulatedHostTest, GivenFilesReplaceTheSnapshots) {
  const Snapshot other{.files = {{"/a", {.content = "given"}}}};
  const SimulatedHost host({.files = {{"/a", {.content = "own"}}}},
                           std::make_unique<SnapshotFiles>(other));
  EXPECT_EQ(host.files().Read("/a").value(), "given");
}

TEST(SimulatedHostTest, ProvenanceIsTheSnapshots) {
  const Provenance provenance =
      SimulatedHost({.partial = true, .gaps = {"a gap"}}).provenance();
  EXPECT_FALSE(provenance.modelled);
  EXPECT_TRUE(provenance.partial);
  EXPECT_EQ(provenance.gaps, std::vector<std::string>{"a gap"});
}

}  // namespace
}  // namespace gputwin
