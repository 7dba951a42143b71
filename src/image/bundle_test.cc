#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/image/containers.h"
#include "src/image/test_binaries.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(BundleTest, ReadsBundleIdsWithNoEnvironment) {
  EXPECT_THAT(Images(Bundle("hip-amdgcn-amd-amdhsa-gfx900", Gfx900(1))),
              ElementsAre("gfx900 (code object v3)"));
}

TEST(BundleTest, ALabelNamesAProcessorThatTheTableLacks) {
  const std::string object = ElfHeader(224, 64, 4, 0xee);
  EXPECT_THAT(Images(object), ElementsAre("amdgcn-0xee (code object v6)"));
  EXPECT_THAT(Images(Bundle("hipv4-amdgcn-amd-amdhsa--gfx1399", object)),
              ElementsAre("gfx1399 (code object v6)"));
}

TEST(BundleTest, AnImageMustBeWhatItsLabelSays) {
  EXPECT_THAT(Images(Bundle("hipv4-amdgcn-amd-amdhsa--gfx906", Gfx900())),
              ElementsAre("at offset 87: the image labelled gfx906 is a code "
                          "object for gfx900"));
  EXPECT_THAT(Images(Bundle("hipv4-amdgcn-amd-amdhsa--gfx906", "rubbish")),
              ElementsAre(HasSubstr("neither a code object nor bitcode")));
  EXPECT_THAT(Images(Bundle("hip-amdgpu9.06-amd-amdhsa--gfx906", "rubbish")),
              ElementsAre(HasSubstr("neither a code object nor bitcode")));
}

TEST(BundleTest, ALabelStaysPrintable) {
  EXPECT_THAT(Images(Bundle("sycl-a-b-c--\x1b[2J", "x")),
              ElementsAre("\\x1b[2J (other)"));
}

TEST(BundleTest, EntryForTheHostIsLeftOut) {
  EXPECT_THAT(Images(Bundle("host-x86_64-unknown-linux--", "x")), IsEmpty());
}

TEST(BundleTest, CompressedBundleOfVersion1EndsWithItsStream) {
  const std::string plain = Bundle("hipv4-amdgcn-amd-amdhsa--gfx900", Gfx900());
  const std::string packed = "CCOB" + Le(1, 2) + Le(0, 2) +
                             Le(plain.size(), 4) + Le(0, 8) + Zlib(plain);
  const ContainerRead read =
      ReadCompressedBundle(Region(packed + "the next")).value();
  EXPECT_EQ(read.size, packed.size());
  EXPECT_THAT(Images(packed), ElementsAre("gfx900 (code object v4)"));
}

TEST(BundleTest, RefusesABundleThatClaimsToExpandWithoutBound) {
  EXPECT_THAT(Images("CCOB" + Le(3, 2) + Le(1, 2) + Le(40, 8) +
                     Le(uint64_t{1} << 50, 8) + std::string(16, 'x')),
              ElementsAre(HasSubstr("the limit is 4096 times its size")));
}

}  // namespace
}  // namespace gputwin
