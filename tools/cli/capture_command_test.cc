// Generated machines with faults replay from their captures as they behave.

#include <gtest/gtest.h>

#include <random>

#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "src/base/text.h"
#include "src/capture/format.h"
#include "src/capture/redact.h"
#include "src/capture/sweep.h"
#include "tools/cli/test_console.h"

namespace gputwin {
namespace {

std::string Transcript(std::string_view command, const Host& host) {
  const TestConsole result = RunLine(command, host);
  return Cat(result.output, result.error, "[exit ", result.exit_status, "]\n");
}

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  Snapshot Machine() {
    MachineBuilder builder;
    for (size_t kinds = 1 + Below(2); kinds > 0; --kinds) {
      const std::string_view gpu =
          Pick({"gfx90a", "gfx942", "gfx1100", "sm_90", "sm_89", "bmg_g21"});
      builder.AddGpu(
          gpu, {.count = 1 + static_cast<int>(Below(2)),
                .denied_by_cgroup = gpu.starts_with("gfx") && Below(6) == 0});
    }
    if (Below(3) == 0) builder.SetHipRuntime(HipRuntime::kHip5);
    if (Below(3) == 0) {
      builder.SetVariable(
          std::string(Pick({"HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                            "CUDA_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"})),
          std::string(Pick({"", "0", "1,0", "7"})));
    }
    Snapshot machine = builder.Build();
    // A fault that does not apply to the machine is refused; try another.
    for (size_t wanted = Below(3); wanted > 0;) {
      const std::string fault = Fault(machine);
      if (!ApplyFault(fault, machine).ok()) continue;
      Append(faults_, fault, " ");
      --wanted;
    }
    return machine;
  }

  const std::string& faults() const { return faults_; }

 private:
  size_t Below(size_t bound) { return random_() % bound; }
  std::string_view Pick(std::initializer_list<std::string_view> items) {
    return items.begin()[Below(items.size())];
  }

  std::string Fault(const Snapshot& machine) {
    if (Below(3) == 0) {
      const auto file =
          std::next(machine.files.begin(),
                    static_cast<ptrdiff_t>(Below(machine.files.size())));
      return Cat(Pick({"file-missing:", "file-denied:", "file-truncated:"}),
                 file->first);
    }
    if (Below(5) == 0) {
      return Cat(Pick({"library-missing:", "library-stub:"}),
                 Pick({"hip", "hsa", "cuda", "nvml"}));
    }
    return Cat(
        Pick({"call-fails:", "call-crashes:", "call-hangs:", "call-exits:",
              "symbol-missing:"}),
        Pick({"hipGetDeviceCount", "hipGetDevicePropertiesR0600",
              "hipDeviceGetUuid", "hsa_init", "hsa_agent_get_info",
              "hsa_isa_get_info_alt", "cuInit", "cuDeviceGet",
              "cuDeviceGetAttribute", "cuDeviceGetName", "nvmlDeviceGetName",
              "zeInitDrivers", "zeDeviceGetProperties"}));
  }

  std::mt19937 random_;
  std::string faults_;
};

TEST(CaptureTest, EveryCommandGivesTheSameOutputOnReplay) {
  const absl::StatusOr<std::string> commands =
      LocalFiles().Read("testdata/replay/commands.txt");
  ASSERT_TRUE(commands.ok()) << commands.status();
  for (uint32_t seed = 0; seed < 40; ++seed) {
    Generator generator(seed);
    const SimulatedHost host(generator.Machine());
    SCOPED_TRACE(Cat("seed ", seed, ", faults ", generator.faults()));
    const std::string capture =
        WriteCapture(Sweep(host, std::chrono::seconds(1)));
    const absl::StatusOr<Snapshot> read = ParseCapture(capture);
    ASSERT_TRUE(read.ok()) << read.status();
    EXPECT_TRUE(WriteCapture(*read) == capture);
    const SimulatedHost replayed(*read);
    for (const std::string_view command : Split(*commands, "\n")) {
      EXPECT_EQ(Transcript(command, replayed), Transcript(command, host))
          << command;
    }
    const Snapshot redacted = Redact(*read);
    EXPECT_TRUE(Redact(redacted) == redacted);
    EXPECT_EQ(Transcript("gputwin arch", SimulatedHost(redacted)),
              Transcript("gputwin arch", host));
  }
}

}  // namespace

}  // namespace gputwin
