#include "src/abi/hsa.h"

#include "fakes/runtimes/test_support.h"
#include "gtest/gtest.h"

namespace gputwin::fake {
namespace {

using namespace std::string_literals;

namespace hsa = abi::hsa;

TEST(FakeHsaTest, IsaNameFillsExactlyTheLengthThatIsGivenFirst) {
  const LoadedFake call(hsa::kLibrary, MachineWith("gfx1100"));
  call(hsa::kInit);
  std::vector<hsa::Handle> agents;
  std::vector<hsa::Handle> isas;
  call(hsa::kIterateAgents, hsa::Gather, &agents);
  call(hsa::kIterateIsas, agents.at(1), hsa::Gather, &isas);
  uint32_t length = 0;
  call(hsa::kIsaGetInfo, isas.at(0), hsa::kIsaNameLength, &length);
  std::string name(length + 1, '#');
  call(hsa::kIsaGetInfo, isas.at(0), 1, name.data());
  EXPECT_EQ(name, "amdgcn-amd-amdhsa--gfx1100\0#"s);
}

TEST(FakeHsaTest, IterationStopsAtTheVisitorsStatus) {
  const LoadedFake call(hsa::kLibrary, MachineWith("gfx1100", 3));
  call(hsa::kInit);
  int visits = 0;
  const hsa::Visitor stop_at_second = [](hsa::Handle, void* count) {
    return ++*static_cast<int*>(count) == 2 ? 1 : 0;
  };
  EXPECT_EQ(call(hsa::kIterateAgents, stop_at_second, &visits), 1);
  EXPECT_EQ(visits, 2);
}

}  // namespace
}  // namespace gputwin::fake
