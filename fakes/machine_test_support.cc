#include <algorithm>
#include <cctype>

#include "fakes/machine_test.h"

namespace gputwin {

std::vector<std::string> MachineTest::AllMachines() {
  std::vector<std::string> names;
  for (const BuiltInSummary& machine : BuiltInMachines())
    names.push_back(machine.name);
  return names;
}

std::string MachineTest::NameOf(
    const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

void MachineTest::SetUp() {
  absl::StatusOr<Snapshot> machine = BuiltInMachine(GetParam());
  ASSERT_TRUE(machine.ok()) << machine.status();
  host_ = std::make_unique<SimulatedHost>(*std::move(machine));
}

}  // namespace gputwin
