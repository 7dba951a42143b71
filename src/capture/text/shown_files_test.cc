#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/base/text.h"
#include "src/capture/text/test_text.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(ShownFilesTest, NumbersUnnamedNodesAsTheShellOrdersThem) {
  std::string text =
      "cat: /sys/class/kfd/kfd/topology/nodes/1/properties: Operation not "
      "permitted\n";
  for (int i = 0; i < 11; ++i) {
    text +=
        "simd_count 4\ngfx_target_version 1100" + std::to_string(10 + i) + "\n";
  }
  const Snapshot snapshot = Read(text);
  EXPECT_EQ(snapshot.files.at(Cat(kNodes, "1/properties")).error, "EPERM");
  EXPECT_THAT(snapshot.files.at(Cat(kNodes, "10/properties")).content,
              HasSubstr("110011"));
  EXPECT_THAT(snapshot.files.at(Cat(kNodes, "2/properties")).content,
              HasSubstr("110013"));
}

TEST(ShownFilesTest, CutVersionIsAGapAndNoTarget) {
  const Snapshot snapshot =
      Read("2/properties:simd_count 8\n2/properties:gfx_target_version 11000");
  EXPECT_EQ(snapshot.files.at(Cat(kNodes, "2/properties")).content,
            "simd_count 8\n");
  EXPECT_THAT(snapshot.gaps, ElementsAre(HasSubstr("grep -r")));
}

}  // namespace
}  // namespace gputwin
