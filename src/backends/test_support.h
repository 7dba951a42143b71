// Lets a test ask one backend alone, on a simulated machine.

#ifndef GPUTWIN_SRC_BACKENDS_TEST_SUPPORT_H_
#define GPUTWIN_SRC_BACKENDS_TEST_SUPPORT_H_

#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/matchers.h"
#include "fakes/simulated_host.h"
#include "gtest/gtest.h"
#include "src/inventory/inventory.h"

namespace gputwin {

inline Snapshot Machine(std::initializer_list<const char*> gpus,
                        std::initializer_list<const char*> faults = {},
                        HipRuntime hip = HipRuntime::kHip6) {
  MachineBuilder builder;
  for (const char* gpu : gpus) builder.AddGpu(gpu);
  Snapshot machine = builder.SetHipRuntime(hip).Build();
  for (const char* fault : faults)
    EXPECT_EQ(ApplyFault(fault, machine), absl::OkStatus());
  return machine;
}

inline ProbeResult AskBackend(SourceId backend, Snapshot machine,
                              const BackendOptions& options = {}) {
  return Detect(SimulatedHost(std::move(machine)),
                {.source = FindBackend(backend), .backend = options})
      .sources.front();
}

inline Snapshot WithFiles(const std::string& folder,
                          const StringMap<std::string>& files) {
  Snapshot machine{.closed = true};
  for (const auto& [name, content] : files)
    machine.files[folder + name].content = content;
  return machine;
}

inline auto Says(const char* code, const char* words) {
  return testing::AllOf(
      HasCode(code),
      testing::Field(&Finding::message, testing::HasSubstr(words)));
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_TEST_SUPPORT_H_
