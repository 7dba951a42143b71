#include "src/capture/text/nvidia_gpus.h"

#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/text/test_text.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Pair;
using ::testing::SizeIs;

TEST(NvidiaGpusTest, CapabilityHasAMajorAndOneMinorDigit) {
  EXPECT_EQ(ParseCapability("12.1"), 1201);
  for (const char* bad : {"", "8", "8.", "8.10", "550.54"})
    EXPECT_EQ(ParseCapability(bad), std::nullopt) << bad;
}

TEST(NvidiaGpusTest, MarksAnInferredTargetAndKeepsAnUnknownGpu) {
  const Snapshot snapshot = Read(
      "GPU 0: Tesla T4 (UUID: GPU-1)\nGPU 1: NVIDIA Graphics Device (UUID: "
      "GPU-2)\n");
  const std::vector<Answers> gpus = Devices(snapshot, "cuda");
  ASSERT_THAT(gpus, SizeIs(2));
  EXPECT_EQ(gpus[0].at("cuDeviceGetAttribute:76"), Answer::Number(5));
  EXPECT_FALSE(gpus[1].contains("cuDeviceGetAttribute:75"));
  EXPECT_THAT(snapshot.inferred,
              ElementsAre(Pair("cuda.target", "the product name"),
                          Key("cuda.usable"), Key("cuda.visible"),
                          Pair("nvml.target", "the product name")));
  EXPECT_THAT(snapshot.gaps, ElementsAre(HasSubstr("compute_cap")));
}

}  // namespace
}  // namespace gputwin
