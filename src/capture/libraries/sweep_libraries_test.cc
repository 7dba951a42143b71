#include "src/capture/libraries/sweep_libraries.h"

#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "gtest/gtest.h"
#include "src/snapshot/answers.h"

namespace gputwin {
namespace {

LibraryRecord Swept(const char* library, const MachineBuilder& builder,
                    const char* fault = nullptr) {
  Snapshot machine = builder.Build();
  if (fault != nullptr) {
    EXPECT_EQ(ApplyFault(fault, machine), absl::OkStatus());
  }
  Snapshot swept{.environment = machine.environment};
  SweepLibraries(SimulatedHost(machine), std::chrono::seconds(1), swept);
  return swept.libraries.at(library);
}

TEST(SweepLibrariesTest, CrashLosesNoOtherAnswer) {
  const LibraryRecord nvml =
      Swept("nvml", MachineBuilder().AddGpu("h100", {.count = 3}),
            "call-crashes:nvmlDeviceGetName");
  EXPECT_EQ(nvml.faults.at("nvmlDeviceGetName").ending,
            Answer::Ending::kCrashed);
  EXPECT_NE(FindAnswer(nvml.listing.devices.at(2), "nvmlDeviceGetMemoryInfo"),
            nullptr);
}

TEST(SweepLibrariesTest, EitherWayToStartNvmlHasTheSameKey) {
  for (const char* fault :
       {"symbol-missing:nvmlInitWithFlags", "symbol-missing:nvmlInit_v2"}) {
    const LibraryRecord nvml =
        Swept("nvml", MachineBuilder().AddGpu("h100"), fault);
    EXPECT_EQ(nvml.listing.answers.at("nvmlInit_v2"), Answer::Status(0));
  }
}

TEST(SweepLibrariesTest, KeepsTheTextOfAStatusThatItMet) {
  const MachineBuilder machine = MachineBuilder().AddGpu("h100");
  EXPECT_EQ(
      TextOf(Swept("cuda", machine, "call-fails:cuInit:46").listing.answers,
             "cuGetErrorName:46"),
      "CUDA_ERROR_DEVICE_UNAVAILABLE");
  EXPECT_EQ(TextOf(Swept("cuda", machine).listing.answers, "cuGetErrorName:46"),
            "");
}

TEST(SweepLibrariesTest, AsksAgainWithTheVariablesUnlessTheLibraryIgnoresThem) {
  const MachineBuilder machine = MachineBuilder()
                                     .AddGpu("h100", {.count = 2})
                                     .SetVariable("CUDA_VISIBLE_DEVICES", "1");
  const LibraryRecord cuda = Swept("cuda", machine);
  EXPECT_EQ(cuda.listing.devices.size(), 2);
  EXPECT_EQ(cuda.listing_as_set.value().devices.size(), 1);
  EXPECT_FALSE(Swept("nvml", machine).listing_as_set.has_value());
}

}  // namespace
}  // namespace gputwin
