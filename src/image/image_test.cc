#include "src/image/image.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(DescribeTest, GivesTheTargetTheKindAndItsVersion) {
  using enum Code::Kind;
  EXPECT_EQ(Describe({kCodeObject, Vendor::kAmd, "gfx90a:xnack+", 6}),
            "gfx90a:xnack+ (code object v6)");
  EXPECT_EQ(Describe({kCodeObject, Vendor::kAmd, "gfx90a", 0}),
            "gfx90a (code object, not for HSA)");
  EXPECT_EQ(
      Describe({.kind = kPtx, .target = "compute_80", .ptx_version = {9, 0}}),
      "compute_80 (PTX 9.0)");
  EXPECT_EQ(Describe({.kind = kLtoIr, .target = "compute_80"}),
            "compute_80 (lto-ir)");
}

}  // namespace
}  // namespace gputwin
