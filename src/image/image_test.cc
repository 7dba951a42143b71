// What no compiler at hand writes: old formats, odd layouts and damage.

#include <random>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/image/object_file.h"
#include "src/image/scan.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Le(uint64_t value, int width) {
  std::string bytes;
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::string ElfHeader(uint16_t machine, uint8_t os_abi, uint8_t abi_version,
                      uint32_t flags) {
  std::string header = "\177ELF\2\1\1" + Le(os_abi, 1) + Le(abi_version, 1);
  header.resize(64);
  return header.replace(18, 2, Le(machine, 2)).replace(48, 4, Le(flags, 4));
}

std::string Gfx900(uint8_t abi_version = 2) {
  return ElfHeader(224, 64, abi_version, 0x12c);
}

std::string Bundle(const std::string& id, const std::string& image) {
  return "__CLANG_OFFLOAD_BUNDLE__" + Le(1, 8) + Le(56 + id.size(), 8) +
         Le(image.size(), 8) + Le(id.size(), 8) + id + image;
}

std::string Member(std::string name, const std::string& content) {
  name.resize(48, ' ');
  name += std::to_string(content.size());
  name.resize(58, ' ');
  return name + "`\n" + content + (content.size() % 2 == 1 ? "\n" : "");
}

// Each image in words, or the error.
std::vector<std::string> Images(const std::string& bytes) {
  const absl::StatusOr<Units> units = ScanBinary(bytes);
  if (!units.ok()) return {std::string(units.status().message())};
  std::vector<std::string> images;
  for (const Unit& unit : *units) {
    for (const Image& image : unit.images)
      images.push_back(unit.member + Describe(image.code));
  }
  return images;
}

TEST(ScanTest, ReadsBundleIdsWithNoEnvironment) {
  EXPECT_THAT(Images(Bundle("hip-amdgcn-amd-amdhsa-gfx900", Gfx900(1))),
              ElementsAre("gfx900 (code object v3)"));
}

TEST(ScanTest, ALabelNamesAProcessorThatTheTableLacks) {
  const std::string object = ElfHeader(224, 64, 4, 0xee);
  EXPECT_THAT(Images(object), ElementsAre("amdgcn-0xee (code object v6)"));
  EXPECT_THAT(Images(Bundle("hipv4-amdgcn-amd-amdhsa--gfx1399", object)),
              ElementsAre("gfx1399 (code object v6)"));
}

TEST(ScanTest, AnImageMustBeWhatItsLabelSays) {
  EXPECT_THAT(Images(Bundle("hipv4-amdgcn-amd-amdhsa--gfx906", Gfx900())),
              ElementsAre("at offset 87: the image labelled gfx906 is a code "
                          "object for gfx900"));
  EXPECT_THAT(Images(Bundle("hipv4-amdgcn-amd-amdhsa--gfx906", "rubbish")),
              ElementsAre(HasSubstr("neither a code object nor bitcode")));
  EXPECT_THAT(Images(Bundle("hip-amdgpu9.06-amd-amdhsa--gfx906", "rubbish")),
              ElementsAre(HasSubstr("neither a code object nor bitcode")));
}

TEST(ScanTest, ALabelStaysPrintable) {
  EXPECT_THAT(Images(Bundle("sycl-a-b-c--\x1b[2J", "x")),
              ElementsAre("\\x1b[2J (other)"));
}

TEST(ScanTest, XnackBitsCountOnlyWhereXnackIsSelectable) {
  EXPECT_THAT(Images(ElfHeader(224, 64, 4, 0xfeb)),
              ElementsAre("gfx1250-strict:sramecc+ (code object v6)"));
  EXPECT_THAT(Images(ElfHeader(224, 64, 4, 0xf3f)),
              ElementsAre("gfx90a:sramecc+:xnack+ (code object v6)"));
}

TEST(ScanTest, ReadsTheCubinFlagsOfCuda12) {
  EXPECT_THAT(Images(ElfHeader(190, 0x33, 7, 0x500550)),
              ElementsAre("sm_80 (cubin)"));
  EXPECT_THAT(Images(ElfHeader(190, 0x33, 7, 0x5a0d5a)),
              ElementsAre("sm_90a (cubin)"));
}

TEST(ScanTest, ReadsPtxAsEditorsSaveIt) {
  EXPECT_THAT(Images("\xef\xbb\xbf// {\r\n/* .target sm_50 */\r\n.version "
                     "8.4\r\n.target sm_90a, debug\r\n.file 1 \"{\"\r\n"),
              ElementsAre("compute_90a (PTX 8.4)"));
  EXPECT_THAT(Images(".version 8.4\n.target sm_80\n.entry k() {"),
              ElementsAre("at offset 39: the PTX ends inside a function"));
}

TEST(ScanTest, TextIsNoBinary) {
  for (const char* text : {"MZ is a prefix", "CCOB is a magic",
                           ".version \"01.01\"", "// .version 8.0"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ScanBinary(text).status())) << text;
  }
}

TEST(ScanTest, ReadsLongNamesOfBsdAndGnuArchives) {
  EXPECT_THAT(Images("!<arch>\n" + Member("#1/5", "bsd: " + Gfx900()) +
                     Member("//", "gnu: /\n") + Member("/0", Gfx900())),
              ElementsAre("bsd: gfx900 (code object v4)",
                          "gnu: gfx900 (code object v4)"));
}

TEST(ScanTest, RefusesABundleThatClaimsToExpandWithoutBound) {
  EXPECT_THAT(Images("CCOB" + Le(3, 2) + Le(1, 2) + Le(40, 8) +
                     Le(uint64_t{1} << 50, 8) + std::string(16, 'x')),
              ElementsAre(HasSubstr("the limit is 4096 times its size")));
}

TEST(ScanTest, DamageGivesImagesOrAnOffset) {
  const std::string whole =
      "!<arch>\n" +
      Member("a.o/", Bundle("hipv4-amdgcn-amd-amdhsa--gfx900", Gfx900()));
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 5000; ++round) {
    std::string bytes = whole;
    bytes[8 + random() % (whole.size() - 8)] = static_cast<char>(random());
    const absl::StatusOr<Units> units = ScanBinary(bytes);
    if (!units.ok()) {
      ASSERT_THAT(std::string(units.status().message()),
                  HasSubstr("at offset "));
    }
  }
}

TEST(DependenciesTest, ReadsTheDynamicSegment) {
  const std::string strings("\0libamdhip64.so.6\0$ORIGIN:/opt/rocm/lib\0/old\0",
                            45);
  constexpr uint64_t kBase = 0x400000, kDynamic = 64 + 2 * 56;
  std::string dynamic;
  for (const uint64_t word : std::initializer_list<uint64_t>{
           1, 1, 15, 18, 29, 40, 5, kBase + kDynamic + 80, 0, 0}) {
    dynamic += Le(word, 8);
  }
  const auto segment = [](uint32_t type, uint64_t offset, uint64_t size) {
    return Le(type, 8) + Le(offset, 8) + Le(kBase + offset, 8) + Le(0, 8) +
           Le(size, 8) + Le(size, 8) + Le(0, 8);
  };
  const std::string file = ElfHeader(62, 0, 0, 0)
                               .replace(32, 8, Le(64, 8))
                               .replace(54, 4, Le(56, 2) + Le(2, 2)) +
                           segment(1, 0, kDynamic + 80 + strings.size()) +
                           segment(2, kDynamic, 80) + dynamic + strings;
  EXPECT_THAT(*ReadDependencies(file),
              testing::FieldsAre(ElementsAre("libamdhip64.so.6"),
                                 ElementsAre("$ORIGIN", "/opt/rocm/lib"),
                                 ElementsAre("/old")));
  for (size_t size = 0; size < file.size(); ++size) {
    EXPECT_FALSE(ReadDependencies(file.substr(0, size)).ok()) << size;
  }
}

}  // namespace
}  // namespace gputwin
