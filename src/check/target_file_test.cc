#include "src/check/target_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fakes/matchers.h"
#include "fakes/simulated_host.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Inventory Read(const StringMap<std::string>& variables) {
  const SimulatedHost host(
      {.closed = true,
       .environment = variables,
       .files = {{"/default.lst", {.content = "gfx90a\n"}},
                 {"/named.lst", {.content = "gfx942\n"}}}});
  return ReadTargetFile(
      host, std::vector<std::string>{"/absent.lst", "/default.lst"});
}

TEST(ReadTargetFileTest, TakesTheFirstDefaultThatExists) {
  EXPECT_THAT(Read({}).devices, ElementsAre(HasTarget("gfx90a")));
}

TEST(ReadTargetFileTest, VariableReplacesTheDefaults) {
  EXPECT_THAT(Read({{"ROCM_TARGET_LST", "/named.lst"}}).devices,
              ElementsAre(HasTarget("gfx942")));
  EXPECT_THAT(Read({{"ROCM_TARGET_LST", ""}}).devices, IsEmpty());
}

TEST(ReadTargetFileTest, NamedFileMustExist) {
  EXPECT_THAT(Read({{"ROCM_TARGET_LST", "/absent.lst"}}).findings,
              ElementsAre(HasCode("target-list-unreadable")));
}

}  // namespace
}  // namespace gputwin
