#include "fakes/open_machine.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>

#include "fakes/matchers.h"
#include "src/capture/format.h"
#include "src/host/local_files.h"
#include "src/inventory/inventory.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

std::string WriteCaptureOf(const char* built_in, const std::string& path) {
  EXPECT_TRUE(
      WriteFileAtomically(path, WriteCapture(OpenSnapshot(built_in).value()))
          .ok());
  return path;
}

std::vector<Device> GpusOf(const std::string& name,
                           const OpenOptions& options = {}) {
  return Detect(*OpenMachine(name, options).value()).devices;
}

TEST(OpenMachineTest, OpensABuiltInMachineOrAFile) {
  EXPECT_THAT(GpusOf("t4:2"),
              ElementsAre(HasTarget("sm_75"), HasTarget("sm_75")));
  EXPECT_THAT(GpusOf(WriteCaptureOf("mi210", testing::TempDir() + "node.json")),
              ElementsAre(HasTarget("gfx90a")));
}

TEST(OpenMachineTest, FileWinsOverABuiltInMachineWithANote) {
  std::string note;
  WriteCaptureOf("mi210", "v100");
  EXPECT_THAT(
      GpusOf("v100", {.note = [&](std::string_view text) { note = text; }}),
      ElementsAre(HasTarget("gfx90a")));
  EXPECT_THAT(note, HasSubstr("reading ./v100"));
  std::remove("v100");
}

TEST(OpenMachineTest, AppliesVariablesAndFaults) {
  EXPECT_THAT(GpusOf("t4:2", {.variables = {{"CUDA_VISIBLE_DEVICES", "1"}}}),
              SizeIs(1));
  EXPECT_THAT(GpusOf("t4", {.faults = {"driver-too-old"}}), IsEmpty());
}

TEST(OpenMachineTest, RefusesWhatItCannotDo) {
  EXPECT_TRUE(absl::IsNotFound(OpenMachine("t5").status()));
  EXPECT_TRUE(absl::IsInvalidArgument(OpenMachine("t4:0").status()));
  EXPECT_FALSE(OpenMachine("t4", {.faults = {"library-missing:hip"}}).ok());
}

}  // namespace
}  // namespace gputwin
