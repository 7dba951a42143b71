#include "src/capture/text/smi_fields.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/text/test_gpus.h"

namespace gputwin {
namespace {

TEST(SmiFieldsTest, WritesWhatItReads) {
  for (const auto& [name, cell] : {std::pair("power.draw", "69.05"),
                                   {"memory.used", "59"},
                                   {"persistence_mode", "Disabled"},
                                   {"pstate", "P8"}}) {
    const SmiField& field = *FindSmiField(name);
    EXPECT_EQ(field.Write(field.Read(cell).value()), cell);
  }
  EXPECT_EQ(FindSmiField("power.draw")->Read("69.05 W"),
            Fact::Value(uint64_t{69050}));
  EXPECT_EQ(FindSmiField("serial")->Read("[Insufficient Permissions]"),
            std::nullopt);
}

TEST(SmiFieldsTest, ASectionTellsEqualLabelsApart) {
  EXPECT_EQ(FindSmiLabel("Max Clocks", "SM"), FindSmiField("clocks.max.sm"));
  EXPECT_EQ(FindSmiLabel("clocks", "sm_clock"), FindSmiField("clocks.sm"));
  EXPECT_EQ(FindSmiLabel("Deferred Clocks", "Memory"), nullptr);
}

TEST(SmiFieldsTest, AnInstancesMemoryAndAModulesPowerAreNotTheGpus) {
  const Facts facts = GpusIn(R"(Attached GPUs : 1
GPU 00000000:00:09.0
    Product Name : NVIDIA H100 80GB HBM3
    MIG Mode
        Current : Enabled
    MIG Device
        FB Memory Usage
            Total : 100 MiB
    Accounting Mode : Disabled
    FB Memory Usage
        Total : 700 MiB
    GPU Power Readings
        Max Power Limit : N/A
        Min Power Limit : 200.00 W
    Module Power Readings
        Max Power Limit : 900.00 W
        Min Power Limit : 500.00 W
)")
                          .at(0)
                          .facts;
  EXPECT_EQ(facts.Get(fact::kNvmlMemoryBytes), 700U << 20);
  EXPECT_EQ(facts.Get(fact::kUsableMemoryBytes), 100U << 20);
  EXPECT_EQ(facts.Number("nvml.min_power_limit_mw"), 200'000);
  EXPECT_NE(facts.Number("nvml.max_power_limit_mw"), 900'000);
}

}  // namespace
}  // namespace gputwin
