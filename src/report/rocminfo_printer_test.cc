#include "src/report/rocminfo_printer.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

using namespace std::string_literals;

HsaValues IsaWith(
    std::initializer_list<std::pair<const char*, Fact::Value>> values) {
  Facts facts;
  for (const auto& [name, value] : values) facts.Put(name, {value});
  return HsaValues::FromFacts(abi::Scope::kIsa, facts, "");
}

TEST(RocminfoPrinterTest, PadsBothColumnsAndSaysWhatIsUnknown) {
  const HsaValues isa = IsaWith({{"workgroup_max_size", uint64_t{64}}});
  std::string text;
  RocminfoPrinter printer = RocminfoPrinter(isa, text).Nested();
  printer.Line("A:", printer.WithHex("workgroup_max_size"));
  printer.Line("B:", printer.Decimal("fbarrier_max_size"));
  printer.LineIfKnown("C:", printer.Decimal("fbarrier_max_size"));
  EXPECT_EQ(text,
            "  A:                       64(0x40)                           \n"
            "  B:                       Unknown                            \n");
}

TEST(RocminfoPrinterTest, ChoosesWordsAndKeepsTextHarmless) {
  const HsaValues isa =
      IsaWith({{"profiles.1", uint64_t{1}}, {"name", "a\x1b"s}});
  std::string text;
  const RocminfoPrinter printer(isa, text);
  EXPECT_EQ(printer.Words("profiles", {"BASE", "FULL"}), "FULL");
  EXPECT_EQ(printer.Text("name"), "a\\x1b");
}

}  // namespace
}  // namespace gputwin
