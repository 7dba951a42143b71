#include "src/capture/text/nvidia_fields.h"

#include <vector>

#include "gtest/gtest.h"

namespace gputwin {
namespace {

using Texts = std::vector<std::string_view>;

TEST(NvidiaFieldsTest, ColumnsGoByTheirQueryNames) {
  EXPECT_EQ(FieldName("memory.total [MiB]"), "memory.total");
  EXPECT_EQ(FieldName("gpu_bus_id"), "pci.bus_id");
}

TEST(NvidiaFieldsTest, NameAloneMakesNoHeader) {
  EXPECT_TRUE(IsCsvHeader(Texts{"name", "uuid"}));
  EXPECT_FALSE(IsCsvHeader(Texts{"name", "age"}));
}

TEST(NvidiaFieldsTest, LabelCountsOnlyInItsSection) {
  EXPECT_EQ(FieldOfQueryLabel("FB Memory Usage", "Total"), "memory.total");
  EXPECT_EQ(FieldOfQueryLabel("BAR1 Memory Usage", "Total"), "");
  EXPECT_EQ(FieldOfQueryLabel("vGPU Software Licensed Product", "Product Name"),
            "");
}

TEST(NvidiaFieldsTest, FirstReadableValueStays) {
  NvidiaGpu gpu;
  for (const char* value : {"N/A", "15360 MiB", "256 MiB"})
    SetField("memory.total", value, gpu);
  EXPECT_EQ(gpu.memory_mib, 15360);
}

TEST(NvidiaFieldsTest, FormShowsThatAValueIsCut) {
  EXPECT_TRUE(IsFragment("driver_version", "550.5"));
  EXPECT_FALSE(IsFragment("driver_version", "550.54"));
  EXPECT_TRUE(IsFragment("memory.total", "153"));
  EXPECT_FALSE(IsFragment("memory.total", "15360"));
}

TEST(NvidiaFieldsTest, NameThatStartsAnotherProductsNeedsSupport) {
  EXPECT_FALSE(IsWholeName("NVIDIA A10", std::nullopt, {}));
  EXPECT_TRUE(IsWholeName("NVIDIA A10", 806, {}));
  EXPECT_TRUE(IsWholeName("NVIDIA A10", std::nullopt, {"NVIDIA A10"}));
}

}  // namespace
}  // namespace gputwin
