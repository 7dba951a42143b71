#include "src/capture/redaction/keep_needed.h"

#include <string>

#include "gtest/gtest.h"

namespace gputwin {
namespace {

std::string KeptOf(const std::string& path, const std::string& content) {
  Snapshot snapshot{.user = UserRecord{1000, "ann"},
                    .files = {{path, {.content = content}}}};
  KeepNeededText(snapshot);
  return snapshot.files.at(path).content;
}

TEST(KeepNeededTextTest, GroupsKeepTheirNumbersAndThisUsersMembership) {
  EXPECT_EQ(KeptOf("/etc/group",
                   "render:pw:109:bob,ann\nwombats:x:7:bob\nann:x:1000:\n"),
            "render:x:109:user\ngroup:x:7:\nuser:x:1000:\n");
}

TEST(KeepNeededTextTest, KernelKeepsItsVersionAndNotItsBuilder) {
  EXPECT_EQ(KeptOf("/proc/sys/kernel/osrelease", "6.8.0-45-wombat\n"),
            "6.8.0-45-REMOVED\n");
}

TEST(KeepNeededTextTest, SysfsStaysButForSerialNumbers) {
  EXPECT_EQ(KeptOf("/sys/a/name", "ann\n"), "ann\n");
  EXPECT_EQ(KeptOf("/sys/a/serial_number", "692\n"), "serial\n");
}

}  // namespace
}  // namespace gputwin
