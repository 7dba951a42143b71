#include "fakes/tools/smi_driver.h"

#include "fakes/tools/test_nvml.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/abi/nvml_extras.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::StartsWith;

TEST(SmiDriverTest, TellsTheVersionsAndTheTime) {
  const TestNvml nvml("t4:2", {.settings = {"driver=535.183.01"}});
  EXPECT_EQ(nvml.driver.branch(), 535);
  EXPECT_EQ(nvml.driver.release(), 183);
  EXPECT_EQ(nvml.driver.cuda_version(), "12.2");
  EXPECT_EQ(nvml.driver.LibraryVersion(), "535.183");
  EXPECT_EQ(nvml.driver.count(), 2);
  EXPECT_THAT(nvml.driver.Timestamp(),
              AllOf(StartsWith("2001/09/0"), EndsWith(":40.042")));
}

TEST(SmiDriverTest, TheLibrarysOwnVersionLosesThatOfCuda) {
  TestNvml nvml("t4");
  nvml.Replace(abi::nvml::kSystemGetNvmlVersion, [](char* text, unsigned size) {
    std::string_view("12.570.172.08").copy(text, size);
    return 0;
  });
  EXPECT_EQ(nvml.driver.LibraryVersion(), "570.172");
}

TEST(SmiDriverTest, AVersionThatNvmlRefusesIsUnknown) {
  const TestNvml nvml("t4",
                      {.faults = {"call-fails:nvmlSystemGetDriverVersion"}});
  EXPECT_EQ(nvml.driver.version(), "N/A");
}

}  // namespace
}  // namespace gputwin
