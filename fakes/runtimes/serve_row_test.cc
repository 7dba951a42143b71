#include "fakes/runtimes/serve_row.h"

#include "fakes/runtimes/test_support.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/abi/cuda.h"
#include "src/abi/hsa.h"
#include "src/abi/nvml.h"

namespace gputwin::fake {
namespace {

using ::testing::ElementsAre;

namespace cuda = abi::cuda;
namespace hsa = abi::hsa;
namespace nvml = abi::nvml;

TEST(ServeRowTest, RefusesUntilStartedAndAfterEachStartIsStopped) {
  const LoadedFake call(nvml::kLibrary, MachineWith("h100"));
  constexpr abi::Entry<int()> kShutdown{"nvmlShutdown"};
  unsigned count = 0;
  int version = 0;
  EXPECT_EQ(call(nvml::kGetCount, &count), nvml::kUninitialized);
  EXPECT_EQ(call(nvml::kGetCudaVersion, &version), abi::kSuccess);
  call(nvml::kInit);
  call(nvml::kInit);
  call(kShutdown);
  EXPECT_EQ(call(nvml::kGetCount, &count), abi::kSuccess);
  call(kShutdown);
  EXPECT_EQ(call(nvml::kGetCount, &count), nvml::kUninitialized);
  EXPECT_EQ(call(kShutdown), nvml::kUninitialized);
}

TEST(ServeRowTest, CudaCutsATextAndNvmlRefusesTo) {
  const LoadedFake driver(cuda::kLibrary, MachineWith("h100"));
  const LoadedFake management(nvml::kLibrary, MachineWith("h100"));
  driver(cuda::kInit, 0);
  management(nvml::kInit);
  char text[8] = "#######";
  EXPECT_EQ(management(nvml::kGetDriverVersion, text, 4),
            nvml::kInsufficientSize);
  EXPECT_EQ(driver(cuda::kGetName, text, -1, 0), cuda::kInvalidValue);
  EXPECT_EQ(driver(cuda::kGetName, text, 4, 0), abi::kSuccess);
  EXPECT_EQ(std::string_view(text, 5), std::string_view("NVI\0#", 5));
}

TEST(ServeRowTest, RefusesWrongDevicesAndNullPointers) {
  const LoadedFake call(nvml::kLibrary, MachineWith("rtx4090"));
  call(nvml::kInit);
  nvml::Device device = nullptr;
  int major = 0;
  int minor = 0;
  EXPECT_EQ(call(nvml::kGetCapability, device, &major, &minor),
            nvml::kInvalidArgument);
  EXPECT_EQ(call(nvml::kGetHandle, 1, &device), nvml::kInvalidArgument);
  ASSERT_EQ(call(nvml::kGetHandle, 0, &device), abi::kSuccess);
  EXPECT_EQ(call(nvml::kGetCapability, device, &major, nullptr),
            nvml::kInvalidArgument);
  EXPECT_EQ(call(nvml::kGetCapability, device, &major, &minor), abi::kSuccess);
  EXPECT_EQ(std::pair(major, minor), std::pair(8, 9));
}

TEST(ServeRowTest, WritesNoMoreThanAnAttributesSize) {
  const LoadedFake call(hsa::kLibrary, MachineWith("mi210"));
  call(hsa::kInit);
  uint16_t major[] = {9, 9};
  EXPECT_EQ(call(hsa::kSystemGetInfo, 0, major), abi::kSuccess);
  EXPECT_THAT(major, ElementsAre(1, 9));
  EXPECT_EQ(call(hsa::kSystemGetInfo, 0x7777, major), hsa::kInvalidArgument);
}

TEST(ServeRowTest, StatusHasItsRecordedTextOrElseTheListedOne) {
  Snapshot machine = MachineWith("h100");
  machine.libraries["cuda"].listing.answers["cuGetErrorString:2"] =
      Answer::Text("recorded");
  const LoadedFake call(cuda::kLibrary, machine);
  const char* text = nullptr;
  call(cuda::kGetErrorString, 2, &text);
  EXPECT_STREQ(text, "recorded");
  call(cuda::kGetErrorString, 201, &text);
  EXPECT_STREQ(text, "invalid device context");
  call(cuda::kGetErrorName, 201, &text);
  EXPECT_STREQ(text, "CUDA_ERROR_INVALID_CONTEXT");
  EXPECT_NE(call(cuda::kGetErrorName, 5000, &text), abi::kSuccess);
  EXPECT_EQ(text, nullptr);
}

}  // namespace
}  // namespace gputwin::fake
