#include "src/capture/text/smi_labels.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

// The fact of a label that follows these headings.
std::string_view FactAfter(const std::vector<std::string_view>& headings,
                           std::string_view label) {
  SmiLabels labels(SmiGpuFields());
  for (const std::string_view heading : headings) labels.ReadHeading(heading);
  const std::span<const SmiField> fields = labels.ReadLabel(label);
  return fields.empty() ? "none" : fields[0].fact.name;
}

TEST(SmiLabelsTest, HeadingsTellEqualLabelsApart) {
  EXPECT_EQ(FactAfter({"Max Clocks"}, "SM"), "nvml.max_sm_clock_mhz");
  EXPECT_EQ(FactAfter({"clocks"}, "sm_clock"), "nvml.sm_clock_mhz");
  EXPECT_EQ(FactAfter({"ECC Errors", "Volatile", "Double Bit", "Aggregate",
                       "Single Bit"},
                      "Total"),
            "nvml.lifetime_corrected_errors");
}

TEST(SmiLabelsTest, ALabelMayEndItsSection) {
  EXPECT_EQ(FactAfter({"PCI", "Bridge Chip"}, "Fan Speed"), "nvml.fan_percent");
}

TEST(SmiLabelsTest, WithoutItsHeadingOnlyAClearLabelCounts) {
  EXPECT_EQ(FactAfter({}, "Min Power Limit"), "nvml.min_power_limit_mw");
  EXPECT_EQ(FactAfter({}, "Memory"), "none");
  EXPECT_EQ(FactAfter({"Clocks", "Future Clocks"}, "Memory"), "none");
}

}  // namespace
}  // namespace gputwin
