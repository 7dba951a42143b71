// Runs one test on many built-in machines:
//
//   using MyTest = gputwin::MachineTest;
//   GPUTWIN_ON_MACHINES(MyTest, "mi300x:8", "h100", "no-gpu");
//
//   TEST_P(MyTest, FindsNoFault) {
//     EXPECT_THAT(gputwin::Detect(host()).devices,
//     Not(Contains(HasTarget(""))));
//   }

#ifndef GPUTWIN_FAKES_MACHINE_TEST_H_
#define GPUTWIN_FAKES_MACHINE_TEST_H_

#include <memory>
#include <string>
#include <vector>

#include "fakes/built_in.h"
#include "fakes/simulated_host.h"
#include "gtest/gtest.h"

namespace gputwin {

// The parameter is the machine's name. An unknown one fails the test.
class MachineTest : public testing::TestWithParam<std::string> {
 public:
  static std::vector<std::string> AllMachines();
  static std::string NameOf(const testing::TestParamInfo<std::string>& info);

 protected:
  void SetUp() override;
  const SimulatedHost& host() const { return *host_; }

 private:
  std::unique_ptr<SimulatedHost> host_;
};

}  // namespace gputwin

#define GPUTWIN_ON_MACHINES(suite, ...)                                      \
  INSTANTIATE_TEST_SUITE_P(                                                  \
      On, suite, ::testing::ValuesIn(std::vector<std::string>{__VA_ARGS__}), \
      ::gputwin::MachineTest::NameOf)

#define GPUTWIN_ON_ALL_MACHINES(suite)                                       \
  INSTANTIATE_TEST_SUITE_P(                                                  \
      On, suite, ::testing::ValuesIn(::gputwin::MachineTest::AllMachines()), \
      ::gputwin::MachineTest::NameOf)

#endif  // GPUTWIN_FAKES_MACHINE_TEST_H_
