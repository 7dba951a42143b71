#include "fakes/tools/nvidia_smi.h"

#include "fakes/open_machine.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/abi/nvml.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using View = NvidiaSmiOptions::View;

NvidiaSmiResult RunOn(const char* machine, const NvidiaSmiOptions& options,
                      const std::vector<std::string>& faults = {}) {
  return RunNvidiaSmi(
      OpenMachine(machine, {.faults = faults}).value()->loader(), options);
}

TEST(NvidiaSmiTest, PrintsTheTableByDefault) {
  EXPECT_THAT(RunOn("t4:2", {}).output,
              AllOf(HasSubstr("| NVIDIA-SMI 580.95.05 "),
                    HasSubstr("|   1  Tesla T4 ")));
}

TEST(NvidiaSmiTest, VersionIsThatOfTheMachinesDriver) {
  EXPECT_EQ(RunOn("t4", {.view = View::kVersion}).output,
            "NVIDIA-SMI version  : 580.95.05\nNVML version        : 580.95\n"
            "DRIVER version      : 580.95.05\nCUDA Version        : 13.0\n");
}

TEST(NvidiaSmiTest, IdsChooseByIndexOrAddress) {
  EXPECT_EQ(RunOn("t4:2", {View::kGpuCsv, "index", "1,03:00.0"}).output,
            "index\n1\n0\n");
  EXPECT_EQ(RunOn("t4:2", {.ids = "0,2"}).exit_status, 6);
}

TEST(NvidiaSmiTest, FailuresHaveTheOriginalsExitStatuses) {
  EXPECT_EQ(RunOn("mi210", {}).exit_status, 12);
  EXPECT_EQ(RunOn("t4", {View::kGpuCsv, "colour"}).exit_status, 2);
  const NvidiaSmiResult mismatch = RunOn("t4", {}, {"driver-too-old"});
  EXPECT_EQ(mismatch.exit_status, 18);
  EXPECT_THAT(mismatch.output, StartsWith("Failed to initialize NVML: "));
  const NvidiaSmiResult unloaded = RunOn("t4", {}, {"library-stub:nvml"});
  EXPECT_EQ(unloaded.exit_status, 9);
  EXPECT_THAT(unloaded.output, EndsWith("is installed and running.\n\n"));
}

TEST(NvidiaSmiTest, ALostGpuIsReportedAndDoesNotHideTheNext) {
  Snapshot machine = OpenSnapshot("t4:2").value();
  machine.libraries.at("nvml").listing.devices[0][abi::nvml::kGetHandle.name] =
      Answer::Status(abi::nvml::kGpuIsLost);
  const SimulatedHost host(std::move(machine));
  const NvidiaSmiResult all = RunNvidiaSmi(host.loader(), {View::kList});
  EXPECT_EQ(all.exit_status, 15);
  EXPECT_THAT(
      all.output,
      AllOf(StartsWith(
                "Unable to determine the device handle for GPU0: GPU is lost."),
            HasSubstr("\nGPU 1: Tesla T4")));
  EXPECT_EQ(RunNvidiaSmi(host.loader(), {.ids = "1"}).exit_status, 0);
}

TEST(HasNvidiaSmiTest, FollowsTheDriversLibraries) {
  EXPECT_TRUE(HasNvidiaSmi(OpenSnapshot("t4").value()));
  EXPECT_FALSE(HasNvidiaSmi(OpenSnapshot("mi210").value()));
}

}  // namespace
}  // namespace gputwin
