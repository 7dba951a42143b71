#include "src/image/device_code.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/image/test_binaries.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;

TEST(DeviceCodeTest, XnackBitsCountOnlyWhereXnackIsSelectable) {
  EXPECT_THAT(Images(ElfHeader(224, 64, 4, 0xfeb)),
              ElementsAre("gfx1250-strict:sramecc+ (code object v6)"));
  EXPECT_THAT(Images(ElfHeader(224, 64, 4, 0xf3f)),
              ElementsAre("gfx90a:sramecc+:xnack+ (code object v6)"));
}

TEST(DeviceCodeTest, ReadsTheCubinFlagsOfCuda12) {
  EXPECT_THAT(Images(ElfHeader(190, 0x33, 7, 0x500550)),
              ElementsAre("sm_80 (cubin)"));
  EXPECT_THAT(Images(ElfHeader(190, 0x33, 7, 0x5a0d5a)),
              ElementsAre("sm_90a (cubin)"));
}

TEST(DeviceCodeTest, ReadsPtxAsEditorsSaveIt) {
  EXPECT_THAT(Images("\xef\xbb\xbf// {\r\n/* .target sm_50 */\r\n.version "
                     "8.4\r\n.target sm_90a, debug\r\n.file 1 \"{\"\r\n"),
              ElementsAre("compute_90a (PTX 8.4)"));
  EXPECT_THAT(Images(".version 8.4\n.target sm_80\n.entry k() {"),
              ElementsAre("at offset 39: the PTX ends inside a function"));
}

TEST(DeviceCodeTest, PtxIsEmptyWithoutFunctionsAndVariables) {
  const std::string head = ".version 8.4\n.target sm_80\n";
  EXPECT_TRUE(IsEmptyNvidiaCode(head + "// .entry k() {}"));
  EXPECT_FALSE(IsEmptyNvidiaCode(head + ".entry k() {}"));
  EXPECT_FALSE(IsEmptyNvidiaCode(head + ".global .u32 count;"));
}

}  // namespace
}  // namespace gputwin
