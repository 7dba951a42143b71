#include "src/inventory/visible_gpus.h"

#include "fakes/matchers.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;

// KFD's result for GPUs with the render nodes 128 and 129.
ProbeResult TwoAmdGpus() {
  ProbeResult kfd{.devices = {Device(), Device()}};
  kfd.devices[0].facts.Set(fact::kRenderMinor, 128);
  kfd.devices[1].facts.Set(fact::kRenderMinor, 129);
  return kfd;
}

RocrList ListWithAccessErrors(const char* first, const char* second) {
  const SimulatedHost host(
      {.files = {{"/dev/dri/renderD128", {.access_error = first}},
                 {"/dev/dri/renderD129", {.access_error = second}}}});
  return ListForRocr(host.files(), TwoAmdGpus());
}

TEST(ListForRocrTest, DeniedGpuIsLeftOutBesideAnAccessibleOne) {
  const RocrList list = ListWithAccessErrors("EPERM", "");
  EXPECT_THAT(list.positions, ElementsAre(1));
  EXPECT_THAT(list.findings, ElementsAre(HasCode(code::kNodeDenied)));
}

TEST(ListForRocrTest, AllStayWhereNoneIsAccessible) {
  EXPECT_THAT(ListWithAccessErrors("EACCES", "EACCES").positions,
              ElementsAre(0, 1));
}

TEST(GpuVariablesTest, KeepsOnlyThoseThatChangeWhatAProgramGets) {
  const SimulatedHost host(
      {.environment = Variables{{"CUDA_HOME", "/x"},
                                {"HSA_XNACK", "1"},
                                {"ZE_AFFINITY_MASK", "0"}}});
  EXPECT_EQ(GpuVariables(host.environment()),
            (Variables{{"HSA_XNACK", "1"}, {"ZE_AFFINITY_MASK", "0"}}));
}

TEST(CudaListFromNvmlTest, MpsServerHasAListOfItsOwn) {
  ProbeResult nvml{.devices = {Device()}};
  nvml.devices[0].facts.Set(fact::kUuid, "GPU-1");
  nvml.devices[0].facts.Set(fact::kMig, false);
  const SimulatedHost with_mps(
      {.environment = Variables{{"CUDA_MPS_PIPE_DIRECTORY", "/x"}}});
  EXPECT_TRUE(CudaListFromNvml(nvml, SimulatedHost({}).environment()));
  EXPECT_FALSE(CudaListFromNvml(nvml, with_mps.environment()));
}

}  // namespace
}  // namespace gputwin
