#include "src/doctor/doctor.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fakes/built_in.h"
#include "fakes/matchers.h"
#include "src/doctor/test_world.h"

namespace gputwin {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

TEST(DiagnoseTest, ConsequencesAreFoldedAndEqualGpusMerged) {
  const std::vector<Diagnosis> diagnoses =
      World("mi300x:8").Fault("file-denied:/dev/kfd").Diagnoses();
  ASSERT_THAT(diagnoses, ElementsAre(HasCode("node-denied")));
  EXPECT_EQ(diagnoses[0].gpus.size(), 8);
  EXPECT_THAT(diagnoses[0].consequences,
              ElementsAre(HasCode("runtime-error"), HasCode("gpu-unusable")));
}

TEST(DiagnoseTest, FirstReportOfASymptomStandsForTheOthers) {
  World world("mi210");
  world.Fault("call-crashes:hipGetDeviceCount").Fault("call-hangs:hsa_init");
  const std::vector<Diagnosis> diagnoses = world.Diagnoses();
  ASSERT_THAT(diagnoses, ElementsAre(HasCode("runtime-crashed")));
  EXPECT_THAT(diagnoses[0].consequences,
              ElementsAre(HasCode("runtime-hung"), HasCode("gpu-unusable")));
}

TEST(DiagnoseTest, BrokenMachineDoesNotExplainAFaultInABinary) {
  World world("mi210");
  world.Fault("file-denied:/dev/kfd").Program(AmdCode("gfx942"));
  EXPECT_THAT(world.Diagnoses(),
              ElementsAre(HasCode("node-denied"), HasCode("no-code-for-gpu")));
}

TEST(DiagnoseTest, OneVendorsFaultDoesNotExplainAnothers) {
  World world("mixed");
  world.Fault("file-denied:/dev/kfd").Fault("call-fails:cuInit:3");
  EXPECT_THAT(world.Diagnoses(),
              ElementsAre(HasCode("node-denied"), HasCode("runtime-error")));
}

TEST(DiagnoseTest, WhatIsNotRecordedIsNoDiagnosis) {
  World world("mixed");
  std::erase_if(world.machine.files, [](const auto& file) {
    return !file.first.starts_with("/sys/bus/pci/devices") &&
           !file.first.ends_with("/uevent");
  });
  world.machine = {.partial = true, .files = world.machine.files};
  EXPECT_THAT(world.Diagnoses(), IsEmpty());
}

TEST(DiagnoseTest, HealthyMachinesGetNoWarningOrError) {
  for (const BuiltInSummary& machine : BuiltInMachines()) {
    EXPECT_THAT(World(machine.name).Diagnoses(),
                Each(Field(&Diagnosis::severity, Severity::kNote)))
        << machine.name;
  }
}

TEST(DoctorReportTest, NotesAreNoProblems) {
  const Inventory inventory;
  const DoctorReport report{inventory,
                            {{.severity = Severity::kNote},
                             {.severity = Severity::kWarning},
                             {.severity = Severity::kError}}};
  EXPECT_EQ(report.Problems(), 2);
}

}  // namespace
}  // namespace gputwin
