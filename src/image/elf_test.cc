#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/image/object_file.h"
#include "src/image/test_binaries.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using namespace std::string_view_literals;

// An object whose one section, ".names", holds the sections' names.
std::string ObjectWithNames(uint64_t names_size) {
  const std::string section = Le(1, 4) + Le(3, 4) + Le(0, 8) + Le(0, 8) +
                              Le(192, 8) + Le(names_size, 8) +
                              std::string(24, '\0');
  return ElfHeader(62, 0, 0, 0)
             .replace(16, 2, Le(1, 2))
             .replace(40, 8, Le(64, 8))
             .replace(58, 6, Le(64, 2) + Le(2, 2) + Le(1, 2)) +
         std::string(64, '\0') + section + std::string("\0.names\0"sv);
}

TEST(ElfTest, ReadsSectionsWithTheirNames) {
  const std::string file = ObjectWithNames(8);
  const ObjectFile object = ReadElf(Region(file)).value();
  EXPECT_FALSE(object.is_linked);
  ASSERT_EQ(object.sections.size(), 2);
  EXPECT_EQ(object.sections[1].name, ".names");
  EXPECT_EQ(object.sections[1].content.file_offset(), 192);
}

TEST(ElfTest, SectionOutsideTheFileIsAnError) {
  EXPECT_EQ(ReadElf(Region(ObjectWithNames(9))).status(),
            absl::DataLossError(
                "at offset 192: a section needs 9 bytes, but 8 are left"));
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
