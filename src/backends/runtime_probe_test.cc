#include "src/backends/runtime_probe.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;

TEST(RuntimeProbeTest, MissingLibraryHasItsNameOnThatSystem) {
  for (const auto& [system, name] : {std::pair(System::kLinux, "libcuda"),
                                     {System::kWindows, "nvcuda.dll"}}) {
    EXPECT_THAT(
        AskBackend(source::kCuda, MachineBuilder().SetSystem(system).Build())
            .findings,
        ElementsAre(Field(&Finding::subject, name)));
  }
}

TEST(RuntimeProbeTest, CrashNamesTheCall) {
  EXPECT_THAT(
      AskBackend(source::kCuda,
                 Machine({"h100"}, {"call-crashes:cuDeviceGetCount"}))
          .findings,
      ElementsAre(Says("runtime-crashed", "SIGSEGV in cuDeviceGetCount")));
}

TEST(RuntimeProbeTest, PassesOverACandidateThatDoesNotLoad) {
  Snapshot machine = Machine({"b200"});
  LibraryRecord& cuda = machine.libraries["cuda"];
  cuda.candidates.insert(cuda.candidates.begin(), "/lib32/libcuda.so.1");
  cuda.load_errors["/lib32/libcuda.so.1"] = "wrong ELF class: ELFCLASS32";
  cuda.printed = "banner\n";
  const ProbeResult result = AskBackend(source::kCuda, machine);
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("sm_100")));
  EXPECT_THAT(result.findings, ElementsAre(HasCode("runtime-load-failed"),
                                           Says("runtime-printed", "banner")));
}

}  // namespace
}  // namespace gputwin
