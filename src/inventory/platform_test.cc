#include "src/inventory/platform.h"

#include <vector>

#include "fakes/simulated_host.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

Facts PlatformOf(Snapshot machine) {
  std::vector<Finding> findings;
  return ReadPlatform(SimulatedHost(std::move(machine)), findings);
}

TEST(PlatformTest, NvidiasBannerGivesTheVersionAndTheKindOfModule) {
  const Facts facts = PlatformOf(
      {.files = {
           {"/proc/driver/nvidia/version",
            {.content =
                 "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  "
                 "580.178.04  Release Build\nGCC version: 13.3.0\n"}}}});
  EXPECT_EQ(facts.Get(fact::kNvidiaDriver), "580.178.04");
  EXPECT_EQ(facts.Get(fact::kNvidiaOpenModule), true);
}

TEST(PlatformTest, KernelsNameTellsWsl) {
  const Facts facts =
      PlatformOf({.files = {{"/proc/sys/kernel/osrelease",
                             {.content = "4.4.0-19041-Microsoft\n"}}}});
  EXPECT_EQ(facts.Get(fact::kKernel), "4.4.0-19041-Microsoft");
  EXPECT_EQ(facts.Get(fact::kWsl), true);
}

TEST(PlatformTest, ContainerIsDeniedOnlyWhereItsSignsAreAbsent) {
  EXPECT_EQ(PlatformOf({.files = {{"/.dockerenv", {}}}}).Get(fact::kContainer),
            true);
  EXPECT_EQ(PlatformOf({.closed = true}).Get(fact::kContainer), false);
  EXPECT_EQ(PlatformOf({}).Get(fact::kContainer), std::nullopt);
}

TEST(PlatformTest, UnreadableFileIsANote) {
  const SimulatedHost host(
      {.files = {{"/opt/rocm/.info/version", {.error = "EACCES"}}}});
  std::vector<Finding> findings;
  EXPECT_EQ(ReadPlatform(host, findings).Get(fact::kRocm), std::nullopt);
  EXPECT_EQ(findings,
            (std::vector<Finding>{
                {code::kPropertyUnreadable, "/opt/rocm/.info/version",
                 "Permission denied", Severity::kNote, 0, "system"}}));
}

}  // namespace
}  // namespace gputwin
