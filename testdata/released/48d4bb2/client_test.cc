// A caller of the C++ interface of this release. It must build and pass with
// every later one.

#include "fakes/built_in.h"
#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/machine_test.h"
#include "fakes/matchers.h"
#include "fakes/mocks.h"
#include "fakes/simulated_host.h"
#include "src/device/device.h"
#include "src/device/facts.h"
#include "src/host/host.h"
#include "src/host/system_host.h"
#include "src/inventory/inventory.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::SizeIs;

// A caller's own Host, which has only the methods of this release.
class OwnHost : public Host {
 public:
  explicit OwnHost(const Host& inner) : inner_(inner) {}
  const FileSystem& files() const override { return inner_.files(); }
  const DynamicLoader& loader() const override { return inner_.loader(); }
  const Environment& environment() const override {
    return inner_.environment();
  }
  const ProbeRunner& probes() const override { return inner_.probes(); }

 private:
  const Host& inner_;
};

TEST(ReleasedTest, BuilderAndDetect) {
  const SimulatedHost host(MachineBuilder()
                               .AddGpu("gfx90a", {.denied_by_cgroup = true})
                               .AddGpu("rx7900xtx", {.count = 2})
                               .AddGpu("a100", {.mig = true})
                               .SetSystem(System::kLinux)
                               .SetHipRuntime(HipRuntime::kHip7)
                               .SetVariable("HIP_VISIBLE_DEVICES", "0")
                               .WithoutLibrary("nvml")
                               .Build());
  const Inventory all = Detect(OwnHost(host));
  EXPECT_THAT(all.devices,
              ElementsAre(HasTarget("gfx1100"), HasTarget("gfx1100"),
                          HasTarget("sm_80")));
  EXPECT_THAT(all.findings, Contains(HasCode("kfd-node-unreadable")));
  EXPECT_EQ(all.Source("kfd")->state, ProbeResult::State::kAnswered);
  EXPECT_THAT(Detect(host, {.only = Vendor::kAmd, .visible = true}).devices,
              SizeIs(1));
}

TEST(ReleasedTest, SnapshotsAndFaults) {
  Snapshot machine = *BuiltInMachine("h100:2");
  machine.libraries["cuda"]
      .listing.devices[0][Query("cuDeviceGetAttribute", 16)] =
      Answer::Number(7);
  machine.files["/tmp/note"] = FileRecord{.content = "text"};
  const SimulatedHost host(machine);
  const Inventory inventory = Survey(host);
  const Device& gpu = inventory.devices.at(0);
  EXPECT_THAT(gpu, HasFact(fact::kComputeUnits, 7));
  EXPECT_EQ(StateOf(gpu), "usable");
  EXPECT_EQ(gpu.facts.Find("target")->ToString(), "sm_90");
  EXPECT_EQ(gpu.facts.all().count("target"), 1);
  EXPECT_EQ(*host.files().Read("/tmp/note"), "text");

  ASSERT_TRUE(ApplyFault("call-fails:cuInit:803", machine).ok());
  const Inventory broken = Survey(SimulatedHost(machine));
  EXPECT_THAT(broken.findings, Contains(HasCode("driver-mismatch")));
  EXPECT_EQ(broken.Source("cuda")->Find("driver-mismatch")->code,
            std::string("driver-mismatch"));
  EXPECT_GE(FaultKinds().size(), 11);
  EXPECT_GE(BuiltInMachines().size(), 42);
}

TEST(ReleasedTest, SystemHostAndMocks) {
  EXPECT_EQ(*NewSystemHost()->environment().OperatingSystem(), "linux");
  MockFileSystem files;
  EXPECT_CALL(files, Read("/a")).WillOnce(testing::Return(std::string("b")));
  EXPECT_EQ(*files.Read("/a"), "b");
}

using OnMachinesTest = MachineTest;
GPUTWIN_ON_MACHINES(OnMachinesTest, "mi300x:8", "mixed");

TEST_P(OnMachinesTest, EveryGpuHasMemory) {
  const Inventory inventory = Survey(host());
  ASSERT_FALSE(inventory.devices.empty());
  for (const Device& gpu : inventory.devices)
    EXPECT_GT(gpu.facts.Get(fact::kMemoryBytes), 0u);
}

}  // namespace
}  // namespace gputwin
