#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/doctor/test_world.h"

namespace gputwin {
namespace {

using ::testing::IsEmpty;

TEST(BinaryRuntimeTest, RpathLeadsToAStub) {
  World world("t4");
  world.Program(Cubin("sm_75"), {"libcuda.so.1"})
      .Write("/home/app/stubs/libcuda.so.1", "");
  world.binaries[0].dependencies.rpath = {"$ORIGIN/stubs"};
  EXPECT_THAT(world.Diagnoses(), IsOnly("binary-runtime", "--remove-rpath"));
}

TEST(BinaryRuntimeMissingTest, OlderHipIsNeeded) {
  World world("mi355x");
  world.Program(AmdCode("gfx950"), {"libamdhip64.so.6"});
  EXPECT_THAT(world.Diagnoses(),
              IsOnly("binary-runtime-missing", "install that version"));
}

TEST(CudaDriverTooOldTest, RuntimeIsNewerThanTheDriver) {
  World world("h100");
  world.Program(Cubin("sm_90"), {"libcudart.so.14"});
  EXPECT_THAT(world.Diagnoses(),
              IsOnly("cuda-driver-too-old", "build with CUDA 13"));
  EXPECT_THAT(world.CodesAfterFix(), IsEmpty());
}

}  // namespace
}  // namespace gputwin
