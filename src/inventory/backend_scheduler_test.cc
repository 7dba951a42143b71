#include "src/inventory/backend_scheduler.h"

#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/mocks.h"
#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using std::chrono::milliseconds;
using ::testing::_;
using ::testing::ElementsAre;
using ::testing::Field;

auto IsFrom(SourceId source) {
  return Field(&ProbeResult::source, std::string(source.name));
}

TEST(BackendSchedulerTest, ChainEndsWithTheBackendThatNamesAGpu) {
  const SimulatedHost host(MachineBuilder().AddGpu("mi210").Build());
  const Chain chains[] = {
      {.backends = {source::kCuda, source::kHip, source::kHsa}}};
  EXPECT_THAT(
      BackendScheduler(host, {}, kDefaultTimeout).RunChains(chains),
      ElementsAre(ElementsAre(IsFrom(source::kCuda), IsFrom(source::kHip))));
}

TEST(BackendSchedulerTest, MissingLibraryCostsOneSearchAndNoProbe) {
  const SimulatedHost machine(MachineBuilder().Build());
  MockHost host(machine);
  EXPECT_CALL(host.mock_loader, Find).Times(1);
  EXPECT_CALL(host.mock_probes, Run).Times(0);
  BackendScheduler scheduler(host, {}, kDefaultTimeout);
  scheduler.RunBackend(source::kCuda);
  EXPECT_EQ(scheduler.RunBackend(source::kCuda).state,
            ProbeResult::State::kAbsent);
}

TEST(BackendSchedulerTest, BackendAfterAHangGetsAnEighthOfTheTimeout) {
  Snapshot snapshot = MachineBuilder().AddGpu("mi210").Build();
  ASSERT_EQ(ApplyFault("call-hangs:hipGetDeviceCount", snapshot),
            absl::OkStatus());
  const SimulatedHost machine(snapshot);
  MockHost host(machine);
  const auto run = [&](auto requests, auto timeout, const auto& on_end) {
    machine.probes().Run(requests, timeout, on_end);
  };
  const testing::InSequence in_order;
  EXPECT_CALL(host.mock_probes, Run(_, milliseconds(800), _)).WillOnce(run);
  EXPECT_CALL(host.mock_probes, Run(_, milliseconds(100), _)).WillOnce(run);
  const Chain chains[] = {{.backends = {source::kHip, source::kHsa}}};
  BackendScheduler(host, {}, milliseconds(800)).RunChains(chains);
}

TEST(CorrectBasesTest, InferenceHoldsOnlyForItsSource) {
  Facts facts;
  facts.Set(fact::kTarget, "sm_90", Basis::kRead, source::kCuda);
  facts.Set(fact::kProduct, "H100", Basis::kRead, source::kNvml);
  CorrectBases({.modelled = true,
                .inferred = {{"cuda.target", ""}, {"cuda.product", ""}}},
               facts);
  EXPECT_EQ(facts.Find(fact::kTarget.name)->basis, Basis::kInferred);
  EXPECT_EQ(facts.Find(fact::kProduct.name)->basis, Basis::kModelled);
}

}  // namespace
}  // namespace gputwin
