// `check` and `doctor` give the same answer about a binary on a healthy
// machine.

#include <gtest/gtest.h>

#include "fakes/built_in.h"
#include "fakes/simulated_host.h"
#include "src/check/check_run.h"
#include "src/doctor/test_world.h"

namespace gputwin {
namespace {

bool CheckSaysYes(const World& world) {
  const SimulatedHost host(world.machine);
  const MachineProfile machines[] = {ProfileOfMachine(host, Survey(host))};
  CheckRun run(machines);
  run.Add({.binary = world.binaries.at(0)});
  return run.result() == CheckRun::Result::kYes;
}

bool DoctorSaysYes(const World& world) {
  return std::ranges::all_of(world.Diagnoses(), [](const Diagnosis& diagnosis) {
    return diagnosis.severity == Severity::kNote;
  });
}

void ExpectBothSay(bool runs, const World& world, std::string_view what) {
  EXPECT_EQ(CheckSaysYes(world), runs) << what;
  EXPECT_EQ(DoctorSaysYes(world), runs) << what;
}

TEST(AgreementTest, OnEveryBuiltInMachine) {
  const Binary programs[] = {ProgramOf(AmdCode("gfx90a")),
                             ProgramOf(AmdCode("gfx1100", 6)),
                             ProgramOf(AmdCode("gfx90a", 6)),
                             ProgramOf(Cubin("sm_80"), {"libcudart.so.12"}),
                             ProgramOf(Cubin("sm_90"), {"libcudart.so.99"}),
                             ProgramOf(Ptx("compute_75", {8, 0}))};
  for (const BuiltInSummary& machine : BuiltInMachines()) {
    World world(machine.name);
    // With no GPU, `check` says no, and the doctor finds nothing to mend.
    if (world.Chains().empty()) continue;
    for (const Binary& program : programs) {
      world.binaries = {program};
      EXPECT_EQ(CheckSaysYes(world), DoctorSaysYes(world))
          << machine.name << ": " << Describe(program.units[0].images[0].code);
    }
  }
}

TEST(AgreementTest, OnAnOverride) {
  const auto as_gfx1030 = [](const char* machine, const char* code) {
    return World(machine)
        .Set("HSA_OVERRIDE_GFX_VERSION", "10.3.0")
        .Program(AmdCode(code));
  };
  ExpectBothSay(true, as_gfx1030("rx6600", "gfx1030"), "it suits the GPU");
  ExpectBothSay(false, as_gfx1030("rx6600", "gfx1032"),
                "the real name is gone");
  ExpectBothSay(false, as_gfx1030("rx7900xtx", "gfx1030"), "it does not suit");
}

TEST(AgreementTest, OnHiddenGpus) {
  World world("apu-and-discrete");
  ExpectBothSay(false, world.Program(AmdCode("gfx1100")), "none is hidden");
  ExpectBothSay(true, world.Set("HIP_VISIBLE_DEVICES", "0"),
                "the APU is hidden");
  ExpectBothSay(false, world.Set("HIP_VISIBLE_DEVICES", ""), "all are hidden");
}

}  // namespace
}  // namespace gputwin
