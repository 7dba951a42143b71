
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/abi/nvml.h"
#include "src/capture/text/test_text.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Key;
using ::testing::SizeIs;

TEST(NvidiaSmiTest, JoinsViewsAndTakesColumnsFromTheCommand) {
  const Snapshot snapshot = Read(
      "GPU 0: NVIDIA Graphics Device (UUID: GPU-1)\n"
      "$ nvidia-smi --query-gpu=name,compute_cap --format=csv,noheader\n"
      "NVIDIA Graphics Device, 12.0\nThanks, Bob\n");
  ASSERT_THAT(Devices(snapshot, "nvml"), SizeIs(1));
  EXPECT_EQ(
      Devices(snapshot, "nvml")[0].at("nvmlDeviceGetCudaComputeCapability"),
      Answer::Number(1200));
  EXPECT_THAT(snapshot.inferred,
              ElementsAre(Key("cuda.usable"), Key("cuda.visible")));
}

TEST(NvidiaSmiTest, CutNameGivesNoTarget) {
  const Snapshot snapshot =
      Read("GPU 00000000:01:00.0\n  Product Name : NVIDIA A10");
  EXPECT_FALSE(
      Devices(snapshot, "cuda").at(0).contains("cuDeviceGetAttribute:75"));
}

TEST(NvidiaSmiTest, FailuresBecomeStatuses) {
  const auto status = [](const char* text) {
    return Read(text)
        .libraries.at("nvml")
        .listing.answers.at("nvmlInit_v2")
        .status;
  };
  EXPECT_EQ(
      status("Failed to initialize NVML: Driver/library version mismatch\n"),
      abi::nvml::kVersionMismatch);
  EXPECT_EQ(status("NVIDIA-SMI has failed because it couldn't communicate with "
                   "the NVIDIA driver.\n"),
            abi::nvml::kDriverNotLoaded);
  EXPECT_THAT(Devices(Read("No devices were found\n"), "nvml"), IsEmpty());
}

}  // namespace
}  // namespace gputwin
