#include "src/doctor/absence.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fakes/simulated_host.h"
#include "src/doctor/test_world.h"

namespace gputwin {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

Absence AbsenceOf(const World& world, Vendor vendor,
                  const TargetStyle& style = {}) {
  const SimulatedHost host(world.machine);
  const DetectOptions options{.only = vendor, .visible = true, .explain = true};
  const Inventory inventory = Detect(host, options);
  return ExplainAbsence(host, inventory, options,
                        ListTargets(inventory.devices, style));
}

TEST(ExplainAbsenceTest, ListedVendorNeedsNoReason) {
  EXPECT_THAT(AbsenceOf(World("t4"), Vendor::kNvidia).reasons, IsEmpty());
}

TEST(ExplainAbsenceTest, AbsentVendorGetsWhatItsBackendsSaid) {
  const Absence absence = AbsenceOf(World("mi210"), Vendor::kNvidia);
  EXPECT_THAT(absence.reasons,
              ElementsAre(StartsWith("no NVIDIA GPU: libcuda")));
  EXPECT_FALSE(absence.gpu_seems_present);
}

TEST(ExplainAbsenceTest, GpuOnTheBusGetsTheDoctorsRootCause) {
  const Absence absence =
      AbsenceOf(World("t4").Fault("library-stub:cuda"), Vendor::kNvidia);
  EXPECT_THAT(absence.reasons, ElementsAre(AllOf(HasSubstr("on the PCI bus"),
                                                 HasSubstr("[cuda-stub;"))));
  EXPECT_TRUE(absence.gpu_seems_present);
}

TEST(ExplainAbsenceTest, HiddenGpusAreNotUnnamed) {
  const Absence absence =
      AbsenceOf(World("mi210").Set("HIP_VISIBLE_DEVICES", ""), Vendor::kAmd);
  EXPECT_THAT(
      absence.reasons,
      ElementsAre("no AMD GPU: the visibility variables hide them all"));
  EXPECT_FALSE(absence.gpu_seems_present);
}

}  // namespace
}  // namespace gputwin
