#include "fakes/builder/machine_file.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin::builder {
namespace {

TEST(MachineFileTest, SectionsSayWhereEachFactIsFrom) {
  const MachineFile file =
      MachineFile::Parse("x",
                         "source = a = b\n[recorded]\nid = 0x10\n# no = 1\n"
                         "[modelled]\non = yes\nserial = \"12\"\n");
  EXPECT_EQ(file.Header("source"), "a = b");
  EXPECT_EQ(file.Header("id"), "");
  EXPECT_EQ(file.facts.Number("id"), 16);
  EXPECT_EQ(file.facts.Find("id")->basis, Basis::kRead);
  EXPECT_EQ(file.facts.Find("on")->basis, Basis::kModelled);
  EXPECT_EQ(file.facts.Text("serial"), "12");
  EXPECT_EQ(file.facts.all().size(), 3);
}

TEST(MachineFileTest, FindsAFileByItsWholeNameOrALine) {
  EXPECT_EQ(FindMachineFile("a10").value().facts.Get(fact::kProduct),
            "NVIDIA A10");
  EXPECT_FALSE(FindMachineFile("a1").has_value());
  EXPECT_EQ(FindMachineFileWith("stands_for", "sm_90").value().name, "h100");
}

}  // namespace
}  // namespace gputwin::builder
