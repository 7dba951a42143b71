#include "src/host/gpu_words.h"

#include <string>

#include "gtest/gtest.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

TEST(IsGpuLibraryTest, JudgesTheNameAndNotTheFolder) {
  EXPECT_TRUE(IsGpuLibrary("/opt/lib/libamdhip64.so.6"));
  EXPECT_TRUE(IsGpuLibrary("C:\\Windows\\nvcuda.dll"));
  EXPECT_FALSE(IsGpuLibrary("/opt/libcuda/libz.so.1"));
}

TEST(ModuleNameTest, HasUnderscoresForDashes) {
  EXPECT_EQ(ModuleName("vfio-pci"), "vfio_pci");
}

TEST(KernelLogTest, KeepsGpuLinesWithoutStamps) {
  EXPECT_EQ(GpuLinesOfKernelLog("<6>[    1.5] usb 1-1: new device\n<3>[    "
                                "2.25] [drm] amdgpu: failed\n"),
            "[drm] amdgpu: failed\n");
}

TEST(KernelLogTest, KeepsOnlyWhatDriversWrote) {
  for (const std::string line :
       {"NVRM: Xid (PCI:0000:01:00): 79", "xe 0000:03:00.0: [drm] reset",
        "[drm:gt_init [i915]] *ERROR* failed", "kfd kfd: amdgpu: added device",
        "nvidia-nvswitch2: open", "nvidia: module verification failed",
        "Lockdown: modprobe: unsigned module loading is restricted"}) {
    EXPECT_EQ(GpuLinesOfKernelLog("[  1.5][  T7] " + line), line + "\n");
  }
  EXPECT_EQ(
      GpuLinesOfKernelLog("Command line: ip=1.2.3.4 nvidia-drm.modeset=1\n"
                          "audit: comm=\"nvidia-smi\"\n"
                          "nvidia-persistenced: started by ann\n"
                          "<14>[  1.5] nvidia: written by a program\n"),
      "");
}

TEST(KernelLogTest, KeepsEveryLineOfALongLog) {
  std::string log;
  for (int line = 0; line < 5000; ++line) Append(log, "amdgpu: ", line, "\n");
  EXPECT_TRUE(GpuLinesOfKernelLog(log) == log);
}

}  // namespace
}  // namespace gputwin
