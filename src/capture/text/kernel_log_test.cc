
#include "gtest/gtest.h"
#include "src/capture/text/test_text.h"

namespace gputwin {
namespace {

TEST(KernelLogTest, KeepsOnlyTheDriversLines) {
  EXPECT_EQ(Read("I think amdgpu is broken\n[    1.500000] amdgpu: one\n[    "
                 "2.000000] usb 1-1: new\n"
                 "Jan 05 10:00:00 box kernel: NVRM: two\n[Mon Jan  5 10:00:00 "
                 "2026] kfd kfd: three\n")
                .kernel_log,
            "amdgpu: one\nNVRM: two\nkfd kfd: three\n");
}

}  // namespace
}  // namespace gputwin
