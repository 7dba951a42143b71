#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/doctor/test_world.h"

namespace gputwin {
namespace {

TEST(CudaNoDeviceTest, CudaSaysNoDevice) {
  World world("t4");
  world.RuntimesFindNoGpu();
  EXPECT_THAT(world.Diagnoses(), IsOnly("cuda-no-device", "dmesg"));
}

TEST(RuntimeErrorTest, CudaFailsToStart) {
  World world("t4");
  world.Fault("call-fails:cuInit:3");
  EXPECT_THAT(world.Diagnoses(), IsOnly("runtime-error", "dmesg"));
}

TEST(GpuUnusableTest, CudaListsOneOfTwo) {
  World world("t4:2");
  world.Library(source::kCuda).listing.devices.pop_back();
  EXPECT_THAT(world.Diagnoses(), IsOnly("gpu-unusable", "dmesg"));
}

TEST(NoGpuTest, BusHasNoGpu) {
  World world("no-gpu");
  EXPECT_THAT(world.Diagnoses(), IsOnly("no-gpu", "passed through"));
}

}  // namespace
}  // namespace gputwin
