#include <gtest/gtest.h>

#include "src/backends/backend.h"
#include "tools/cli/test_console.h"

namespace gputwin {
namespace {

std::string Arch(std::string_view flags) {
  return RunLine(Cat("gputwin arch --machine=mixed ", flags)).output;
}

TEST(ArchCommandTest, EachWordOfOnlyNamesItsVendor) {
  EXPECT_EQ(Arch("--only=all"), "gfx1100\nsm_89\nbmg_g21\n");
  EXPECT_EQ(Arch("--only=amdgpu"), "gfx1100\n");
  EXPECT_EQ(Arch("--only=nvptx"), "sm_89\n");
  EXPECT_EQ(Arch("--only=intel"), "bmg_g21\n");
}

TEST(ArchCommandTest, EachWordOfFormatNamesItsFormat) {
  EXPECT_EQ(Arch("--only=nvptx --format=lines"), "sm_89\n");
  EXPECT_EQ(Arch("--only=nvptx --format=cmake"), "89\n");
  EXPECT_EQ(Arch("--only=nvptx --format=torch"), "8.9\n");
  EXPECT_EQ(Arch("--only=nvptx --format=clang"), "--offload-arch=sm_89\n");
  EXPECT_EQ(Arch("--format=nvcc"), "-gencode=arch=compute_89,code=sm_89\n");
}

TEST(ArchCommandTest, EveryBackendIsASource) {
  for (const Backend& backend : Backends()) {
    EXPECT_NE(Arch(Cat("--source=", backend.name)), "")
        << std::string_view(backend.name);
  }
}

TEST(ArchCommandTest, FallbackAppliesOnlyWithoutAGpu) {
  EXPECT_EQ(Arch("--only=nvptx --fallback=sm_90"), "sm_89\n");
  EXPECT_EQ(RunLine("gputwin arch --only=nvptx --fallback=gfx90a,sm_90").output,
            "sm_90\n");
}

}  // namespace
}  // namespace gputwin
