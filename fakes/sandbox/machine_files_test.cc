#include "fakes/sandbox/machine_files.h"

#include <string>

#include "fakes/shared/protocol.h"
#include "gtest/gtest.h"
#include "src/host/errors.h"
#include "src/host/local_files.h"
#include "src/host/test_folder.h"

namespace gputwin::sandbox {
namespace {

using Kind = FileRecord::Kind;

class KernelFilesTest : public testing::Test {
 protected:
  void Write(StringMap<FileRecord> files) {
    Tree tree(folder_.path());
    WriteKernelFiles({.files = std::move(files)}, NodeStandIn::kEmptyFile,
                     tree);
    EXPECT_EQ(tree.status(), absl::OkStatus());
  }

  const TestFolder folder_;
  const std::string root_ = folder_.path() + fake::kRootFolder;
};

TEST_F(KernelFilesTest, OnlyKernelPlacesAreWritten) {
  Write({{"/sys/class/kfd/a", {.content = "x"}}, {"/etc/passwd", {}}});
  EXPECT_EQ(LocalFiles().Read(root_ + "/sys/class/kfd/a").value(), "x");
  EXPECT_EQ(LocalFiles().Stat(root_ + "/etc").status(), OsError("ENOENT"));
}

TEST_F(KernelFilesTest, LinkIsMadeRelativeOrLeftOut) {
  Write({{"/sys/class/kfd/in", {Kind::kLink, "/sys/devices/virtual/kfd/kfd"}},
         {"/sys/class/kfd/out", {Kind::kLink, "../../../etc/passwd"}}});
  EXPECT_EQ(LocalFiles().ReadLink(root_ + "/sys/class/kfd/in").value(),
            "../../devices/virtual/kfd/kfd");
  EXPECT_EQ(LocalFiles().ReadLink(root_ + "/sys/class/kfd/out").status(),
            OsError("ENOENT"));
}

TEST_F(KernelFilesTest, UnreadableFileGetsNoPermissions) {
  Write({{"/sys/class/kfd/a", {.error = "EPERM"}}});
  EXPECT_EQ(LocalFiles().Stat(root_ + "/sys/class/kfd/a").value().mode, 0);
}

TEST(SoftwareFilesTest, SnapshotSuppliesTextAndNeverCode) {
  Changes changes;
  AddSoftwareFiles(
      {.files = {{"/opt/rocm/.info/version", {.content = "6.4\n"}},
                 {"/opt/rocm/lib/librocdxg.so", {.content = "code"}}}},
      changes);
  EXPECT_EQ(changes.at("/opt/rocm/.info/version").content, "6.4\n");
  EXPECT_EQ(changes.at("/opt/rocm/lib/librocdxg.so").content, "");
}

TEST(HasNvidiaFolderTest, RecordedAbsenceIsNoFolder) {
  EXPECT_TRUE(
      HasNvidiaFolder({.files = {{"/proc/driver/nvidia/version", {}}}}));
  EXPECT_FALSE(HasNvidiaFolder(
      {.files = {{"/proc/driver/nvidia", {.error = "ENOENT"}}}}));
}

}  // namespace
}  // namespace gputwin::sandbox
