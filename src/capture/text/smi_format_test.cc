#include "src/capture/text/smi_format.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/text/smi_fields.h"

namespace gputwin {
namespace {

TEST(SmiFormatTest, WritesWhatItReads) {
  for (const auto& [name, cell] :
       {std::pair("power.draw", "69.05"),
        {"memory.used", "59"},
        {"persistence_mode", "Disabled"},
        {"pstate", "P8"},
        {"temperature.gpu.tlimit", "-8"},
        {"clocks_event_reasons.active", "0x00000000000001A0"},
        {"clocks_event_reasons.sync_boost", "Active"},
        {"clocks_event_reasons_counters.sync_boost", "15814595384"},
        {"fabric.health.bandwidth", "N/A"},
        {"fabric.health.route_unhealthy", "False"}}) {
    const SmiFormat& format = FindSmiField(name)->format;
    EXPECT_EQ(format.Write(format.Read(cell).value()), cell);
  }
  EXPECT_EQ(FindSmiField("power.draw")->format.Read("69.05 W"),
            Fact::Value(uint64_t{69050}));
}

TEST(SmiFormatTest, AListOfWordsIsASetOfBits) {
  const SmiFormat format{.kind = SmiFormat::Kind::kWordList, .words = "A|B|C"};
  EXPECT_EQ(format.Read("A C"), Fact::Value(uint64_t{5}));
  EXPECT_EQ(format.Read("A D"), std::nullopt);
  EXPECT_EQ(format.Write(uint64_t{6}), "B C ");
}

TEST(SmiFormatTest, AMessageIsNoValue) {
  for (const char* cell :
       {"[Insufficient Permissions]", "GPU is lost", kSmiDeprecated, ""})
    EXPECT_EQ(FindSmiField("serial")->format.Read(cell), std::nullopt) << cell;
  EXPECT_EQ(FindSmiField("fan.speed")->format.Read("99999999999 %"),
            std::nullopt);
}

}  // namespace
}  // namespace gputwin
