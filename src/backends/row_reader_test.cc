#include "src/backends/row_reader.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

TEST(RowReaderTest, FailedLesserQueryIsANoteAndCostsNoGpu) {
  const ProbeResult result = AskBackend(
      source::kCuda, Machine({"h100"}, {"call-fails:cuDeviceGetName:999"}));
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("sm_90")));
  EXPECT_THAT(result.findings,
              ElementsAre(AllOf(Says("property-unreadable", "unknown error"),
                                Field(&Finding::severity, Severity::kNote))));
}

TEST(RowReaderTest, AsksForDetailsOnlyWhenAllFactsAreWanted) {
  const Snapshot machine =
      Machine({"h100"}, {"call-crashes:nvmlDeviceGetMemoryInfo"});
  EXPECT_THAT(AskBackend(source::kNvml, machine).findings, IsEmpty());
  EXPECT_THAT(AskBackend(source::kNvml, machine, {.all_facts = true}).findings,
              ElementsAre(HasCode("runtime-crashed")));
}

TEST(RowReaderTest, OldDriverIsAskedThroughTheFallbacksWithoutANote) {
  const Snapshot machine =
      Machine({"h100"}, {"symbol-missing:cuDeviceGetUuid_v2",
                         "symbol-missing:nvmlInitWithFlags"});
  const ProbeResult cuda = AskBackend(source::kCuda, machine);
  const ProbeResult nvml = AskBackend(source::kNvml, machine);
  EXPECT_THAT(
      cuda.devices,
      ElementsAre(HasFact(fact::kUuid,
                          nvml.devices.at(0).facts.Get(fact::kUuid).value())));
  EXPECT_THAT(cuda.findings, IsEmpty());
  EXPECT_THAT(nvml.findings, IsEmpty());
}

TEST(RowReaderTest, FallbackDoesNotReplaceTheNewerAnswer) {
  const Snapshot machine =
      MachineBuilder().AddGpu("h100", {.mig = true}).Build();
  EXPECT_NE(
      AskBackend(source::kCuda, machine).devices.at(0).facts.Get(fact::kUuid),
      AskBackend(source::kNvml, machine).devices.at(0).facts.Get(fact::kUuid));
}

TEST(RowReaderTest, ModeThatIsNotSupportedIsOff) {
  const ProbeResult result = AskBackend(source::kNvml, Machine({"rtx4090"}));
  EXPECT_THAT(result.devices, ElementsAre(HasFact(fact::kMig, false)));
  EXPECT_THAT(result.findings, IsEmpty());
}

TEST(RowReaderTest, ImpossibleCapabilityIsNoTarget) {
  Snapshot machine = Machine({"h100"});
  machine.libraries["cuda"].listing.devices[0]["cuDeviceGetAttribute:75"] =
      Answer::Number(-1);
  const ProbeResult result = AskBackend(source::kCuda, machine);
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("")));
  EXPECT_THAT(
      result.findings,
      ElementsAre(Says("runtime-bad-answer", "-1.0 is no compute capability")));
}

}  // namespace
}  // namespace gputwin
