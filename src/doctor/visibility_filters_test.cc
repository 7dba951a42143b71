#include "src/doctor/visibility_filters.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fakes/simulated_host.h"
#include "src/doctor/test_world.h"

namespace gputwin::doctor {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;

TEST(VisibilityFiltersTest, HipChoosesAmongWhatRocrLeaves) {
  World world("mi210:4");
  world.Set("ROCR_VISIBLE_DEVICES", "2,3").Set("HIP_VISIBLE_DEVICES", "1");
  const SimulatedHost host(world.machine);
  const Inventory inventory = Survey(host);
  const std::vector<Filter> filters =
      VisibilityFilters(Examination(host, inventory, {}));
  ASSERT_THAT(filters, ElementsAre(Field(&Filter::choices, 4),
                                   Field(&Filter::choices, 2)));
  EXPECT_FALSE(IsHipFilter(filters[0]));
  EXPECT_TRUE(IsHipFilter(filters[1]));
  EXPECT_THAT(filters[1].selection.indices, ElementsAre(1));
}

TEST(VisibilityFiltersTest, HipIsNotLeftToObeyCudasVariable) {
  World world("mi210:4");
  for (const char* runtime : {"ROCR", "HIP", "CUDA"})
    world.Set(Cat(runtime, "_VISIBLE_DEVICES"), "2,3");
  EXPECT_THAT(world.CodesAfterFix(), IsEmpty());
}

TEST(VisibilityFiltersTest, CudasVariableIsKeptForNvidiasGpus) {
  World world("mixed");
  world.Set("HIP_VISIBLE_DEVICES", "").Set("CUDA_VISIBLE_DEVICES", "0");
  EXPECT_THAT(world.Diagnoses(),
              IsOnly("all-hidden", "export HIP_VISIBLE_DEVICES=0"));
}

}  // namespace
}  // namespace gputwin::doctor
