#include "src/capture/text/smi_fields.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/abi/nvml.h"
#include "src/abi/nvml_printed.h"
#include "src/abi/question.h"
#include "src/capture/text/test_gpus.h"

namespace gputwin {
namespace {

TEST(SmiFieldsTest, EveryKeptFactHasAWayThroughNvml) {
  for (const auto& [fields, scope] :
       {std::pair(SmiGpuFields(), abi::Scope::kDevice),
        {SmiInstanceFields(), abi::Scope::kInstance}}) {
    std::vector<std::string_view> facts;
    for (const abi::Question& question :
         abi::QuestionsOf(abi::nvml::kLibrary, scope)) {
      for (const abi::Member& member : question.members())
        facts.push_back(member.fact.name);
    }
    for (const abi::Printed& printed : abi::kPrinted)
      facts.push_back(printed.fact);
    for (const SmiField& field : fields) {
      if (!field.is_kept()) continue;
      EXPECT_GT(std::ranges::count(facts, field.fact.name), 0)
          << field.fact.name;
    }
  }
}

TEST(SmiFieldsTest, SpellingFollowsTheDriver) {
  EXPECT_EQ(SpellingFor("Gpu|570:GPU", 565), "Gpu");
  EXPECT_EQ(SpellingFor("Gpu|570:GPU", 570), "GPU");
  EXPECT_EQ(SpellingFor("470:Voltage|575:", 418), "");
  EXPECT_EQ(SpellingFor("470:Voltage|575:", 580), "");
  EXPECT_EQ(SpellingFor("580.173:New", 580, 95), "");
  EXPECT_EQ(SpellingFor("580.173:New", 590, 48), "New");
}

TEST(SmiFieldsTest, BitsAddUpAndTotalsFollowFromTheirParts) {
  const Facts facts = GpusIn(R"(Attached GPUs : 1
GPU 00000000:00:09.0
    Product Name : Tesla T4
    Clocks Event Reasons
        Idle : Not Active
        SW Power Cap : Active
        Sync Boost : Active
    ECC Errors
        Volatile
            SRAM Uncorrectable : 2
            DRAM Uncorrectable : 3
    Temperature
        GPU Shutdown T.Limit Temp : -8 C
)")
                          .at(0)
                          .facts;
  EXPECT_EQ(facts.Number("nvml.clock_reasons"), 0x14);
  EXPECT_EQ(facts.Number("nvml.uncorrected_errors"), 5);
  EXPECT_EQ(facts.Text("nvml.shutdown_margin_c"), "-8");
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
  EXPECT_EQ(facts.Number("nvml.module_max_power_limit_mw"), 900'000);
}

}  // namespace
}  // namespace gputwin
