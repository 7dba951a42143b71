#include "fakes/runtimes/view.h"

#include "fakes/machine_builder.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/hsa.h"
#include "src/abi/nvml.h"

namespace gputwin::fake {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

std::vector<std::string_view> TextsOf(const View& view, const char* query) {
  std::vector<std::string_view> texts;
  texts.reserve(view.devices.size());
  for (const Answers* device : view.devices)
    texts.push_back(TextOf(*device, query));
  return texts;
}

TEST(ViewTest, CudaFollowsItsVariablesAndNvmlDoesNot) {
  const Snapshot machine = MachineBuilder().AddGpu("t4").AddGpu("h100").Build();
  const StringMap<std::string> first_on_bus = {
      {"CUDA_DEVICE_ORDER", "PCI_BUS_ID"}, {"CUDA_VISIBLE_DEVICES", "0"}};
  EXPECT_THAT(
      TextsOf(ViewOf(abi::cuda::kLibrary, machine.libraries, first_on_bus),
              "cuDeviceGetName"),
      ElementsAre(HasSubstr("T4")));
  EXPECT_THAT(
      ViewOf(abi::nvml::kLibrary, machine.libraries, first_on_bus).devices,
      SizeIs(2));
}

TEST(ViewTest, HidingEveryGpuFailsTheStart) {
  const Snapshot machine = MachineBuilder().AddGpu("mi210").Build();
  const View view = ViewOf(abi::hip::kLibrary, machine.libraries,
                           {{"HIP_VISIBLE_DEVICES", "-1"}});
  EXPECT_THAT(view.devices, IsEmpty());
  EXPECT_EQ(view.answers->at("hipGetDeviceCount").status, abi::hip::kNoDevice);
}

TEST(ViewTest, OverrideRenamesTheGpuAndNotTheCpu) {
  const Snapshot machine = MachineBuilder().AddGpu("gfx1031").Build();
  EXPECT_THAT(TextsOf(ViewOf(abi::hsa::kLibrary, machine.libraries,
                             {{"HSA_OVERRIDE_GFX_VERSION", "10.3.0"}}),
                      "hsa_agent_get_info:NAME"),
              ElementsAre("Modelled CPU", "gfx1030"));
}

TEST(ViewTest, RecordedListWinsWhileTheVariablesAreUnchanged) {
  Snapshot machine = MachineBuilder().AddGpu("h100").Build();
  const StringMap<std::string> variables = {{"CUDA_VISIBLE_DEVICES", "0"}};
  machine.libraries["cuda"].listing_as_set = Listing{.variables = variables};
  EXPECT_THAT(ViewOf(abi::cuda::kLibrary, machine.libraries, variables).devices,
              IsEmpty());
  EXPECT_THAT(ViewOf(abi::cuda::kLibrary, machine.libraries, {}).devices,
              SizeIs(1));
}

}  // namespace
}  // namespace gputwin::fake
