#include "src/capture/sweep.h"

#include <string>

#include "fakes/simulated_host.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;
using ::testing::SizeIs;
using Kind = FileRecord::Kind;

const Answer kCrash{.ending = Answer::Ending::kCrashed, .status = 11};

Snapshot SweepOf(Snapshot machine) {
  machine.closed = true;
  return Sweep(SimulatedHost(std::move(machine)), std::chrono::seconds(1));
}

TEST(SweepTest, RecordsOnlyVariablesThatConcernGpus) {
  const Snapshot swept = SweepOf(
      {.environment = StringMap<std::string>{
           {"HSA_XNACK", "1"}, {"HIP_API_TOKEN", "x"}, {"EDITOR", "vi"}}});
  EXPECT_THAT(*swept.environment, ElementsAre(Pair("HSA_XNACK", "1")));
}

TEST(SweepTest, OpensNoNodeWhileNoRuntimeHasFailed) {
  const Snapshot swept =
      SweepOf({.files = {{"/dev/kfd",
                          {.kind = Kind::kDevice, .open_error = "EAGAIN"}}}});
  EXPECT_EQ(swept.files.at("/dev/kfd").open_error, std::nullopt);
}

TEST(SweepTest, OpensKfdOnceHsaHasFailed) {
  const Snapshot swept = SweepOf(
      {.files = {{"/dev/kfd", {.kind = Kind::kDevice, .open_error = "EAGAIN"}}},
       .libraries = {{"hsa",
                      {.candidates = {"/l"},
                       .listing = {{{"hsa_init", Answer::Status(0x1008)}}}}}}});
  EXPECT_EQ(swept.files.at("/dev/kfd").open_error, "EAGAIN");
}

Snapshot CudaMachine() {
  const Answers gpu = {{"cuDeviceGetAttribute:75", Answer::Number(9)},
                       {"cuDeviceGetName", Answer::Text("H100")}};
  return {
      .libraries = {{"cuda",
                     {.candidates = {"/bad", "/good"},
                      .load_errors = {{"/bad", "wrong ELF class"}},
                      .listing = {{{"cuInit", {}}, {"cuDeviceGetCount", {}}},
                                  {gpu, gpu}}}}}};
}

TEST(SweepTest, GoesOnAfterACrash) {
  Snapshot machine = CudaMachine();
  LibraryRecord& cuda = machine.libraries["cuda"];
  cuda.listing.devices[0]["cuDeviceGetAttribute:75"] = kCrash;
  const LibraryRecord swept = SweepOf(machine).libraries.at("cuda");
  EXPECT_EQ(swept.listing.devices, cuda.listing.devices);
  EXPECT_THAT(swept.listing.answers,
              testing::IsSupersetOf(cuda.listing.answers));
  EXPECT_EQ(swept.load_errors, cuda.load_errors);
}

TEST(SweepTest, RecordsWhichSymbolsItAskedFor) {
  Snapshot machine = CudaMachine();
  machine.libraries["cuda"].symbols = {{"cuInit"}};
  const LibraryRecord swept = SweepOf(machine).libraries.at("cuda");
  EXPECT_THAT(*swept.symbols, ElementsAre("cuInit"));
  EXPECT_THAT(*swept.asked_symbols,
              testing::IsSupersetOf({"cuInit", "cuDeviceGetName"}));
}

TEST(SweepTest, RecordsHiddenGpusAndWhatTheVariablesLeft) {
  Snapshot machine = CudaMachine();
  machine.environment = StringMap<std::string>{{"CUDA_VISIBLE_DEVICES", "1"}};
  const LibraryRecord swept = SweepOf(machine).libraries.at("cuda");
  EXPECT_THAT(swept.listing.devices, SizeIs(2));
  EXPECT_THAT(swept.listing_as_set->devices, SizeIs(1));
  EXPECT_EQ(swept.listing_as_set->variables, machine.environment);
}

}  // namespace
}  // namespace gputwin
