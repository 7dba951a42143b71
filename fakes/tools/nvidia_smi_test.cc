#include "fakes/tools/nvidia_smi.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fakes/open_machine.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::StartsWith;

NvidiaSmiResult RunOn(const char* machine, const NvidiaSmiOptions& options,
                      const std::vector<std::string>& faults = {}) {
  return RunNvidiaSmi(
      OpenMachine(machine, {.faults = faults}).value()->loader(), options);
}

TEST(NvidiaSmiTest, ListsEachGpuByDefault) {
  EXPECT_THAT(Split(RunOn("t4:2", {}).output, "\n"),
              ElementsAre(StartsWith("GPU 0: Tesla T4 (UUID: GPU-"),
                          StartsWith("GPU 1: ")));
}

TEST(NvidiaSmiTest, QueryHasAHeaderAndUnitsUnlessTheFormatDropsThem) {
  EXPECT_THAT(RunOn("t4", {.query = "gpu_name,memory.total"}).output,
              AllOf(StartsWith("name, memory.total [MiB]\nTesla T4, "),
                    EndsWith(" MiB\n")));
  EXPECT_EQ(RunOn("t4", {.query = "compute_cap,memory.used",
                         .format = "csv,noheader,nounits"})
                .output,
            "7.5, 0\n");
}

TEST(NvidiaSmiTest, UnrecordedFieldIsNotAvailableAndAnUnknownOneIsAnError) {
  EXPECT_EQ(RunOn("t4", {.query = "fan.speed"}).output,
            "fan.speed [%]\n[N/A]\n");
  EXPECT_EQ(RunOn("t4", {.query = "colour"}).exit_status, 2);
}

TEST(NvidiaSmiTest, IdsChooseByIndexOrAddress) {
  EXPECT_EQ(RunOn("t4:2", {.query = "index", .ids = "1,03:00.0"}).output,
            "index\n1\n0\n");
  EXPECT_EQ(RunOn("t4:2", {.ids = "0,2"}).exit_status, 6);
}

TEST(NvidiaSmiTest, FailuresHaveTheOriginalsExitStatuses) {
  EXPECT_EQ(RunOn("mi210", {}).exit_status, 12);
  const NvidiaSmiResult mismatch = RunOn("t4", {}, {"driver-too-old"});
  EXPECT_EQ(mismatch.exit_status, 18);
  EXPECT_THAT(mismatch.output, StartsWith("Failed to initialize NVML: "));
}

TEST(HasNvidiaSmiTest, FollowsTheDriversLibraries) {
  EXPECT_TRUE(HasNvidiaSmi(OpenSnapshot("t4").value()));
  EXPECT_FALSE(HasNvidiaSmi(OpenSnapshot("mi210").value()));
}

}  // namespace
}  // namespace gputwin
