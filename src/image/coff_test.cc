#include <string>

#include "gtest/gtest.h"
#include "src/image/object_file.h"
#include "src/image/test_binaries.h"

namespace gputwin {
namespace {

// The header and the one section of a file in which they start at `start`. The
// section has 8 bytes in the file, of which 3 are loaded.
std::string Coff(std::string name, uint64_t start = 0) {
  name.resize(8);
  const std::string header =
      Le(0x8664, 2) + Le(1, 2) + Le(0, 4) + Le(start + 68, 4) + Le(0, 8);
  const std::string section =
      name + Le(3, 8) + Le(8, 4) + Le(start + 60, 4) + std::string(16, '\0');
  return header + section + "abc-----" + Le(15, 4) + ".hip_fatbin";
}

TEST(CoffTest, LongNameIsAnOffsetInDecimalOrBase64) {
  for (const char* name : {"/4", "//AAAAAE"}) {
    const std::string file = Coff(name);
    EXPECT_EQ(ReadCoff(Region(file)).value().sections.at(0).name, ".hip_fatbin")
        << name;
  }
}

TEST(CoffTest, SectionOfALinkedFileLosesItsPadding) {
  const std::string file = "MZ" + std::string(58, '\0') + Le(64, 4) + "PE" +
                           Le(0, 2) + Coff(".data", 68);
  const ObjectFile object = ReadCoff(Region(file)).value();
  EXPECT_TRUE(object.is_linked);
  EXPECT_EQ(object.sections.at(0).content.bytes(), "abc");
}

TEST(CoffTest, CutFileIsAnError) {
  const std::string file = Coff(".data");
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_FALSE(ReadCoff(Region(file.substr(0, size))).ok()) << size;
}

}  // namespace
}  // namespace gputwin
