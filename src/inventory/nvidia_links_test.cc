#include "src/inventory/nvidia_links.h"

#include "fakes/open_machine.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/inventory/inventory.h"

namespace gputwin {
namespace {

std::vector<Link> LinksOfFirst(const std::string& machine) {
  std::vector<Device> gpus = Survey(*OpenMachine(machine).value()).devices;
  std::ranges::sort(gpus, {}, &Device::pci_address);
  EXPECT_EQ(gpus.at(0).facts.Find("nvml.nvlink_active.0"), nullptr);
  return gpus.at(0).links;
}

TEST(NvidiaLinksTest, ASwitchGivesEveryPeerAllTheLinks) {
  const std::vector<Link> links = LinksOfFirst("h100-node");
  ASSERT_EQ(links.size(), 7);
  EXPECT_EQ(links[6].type, "NV18");
  EXPECT_EQ(links[6].to_node, 7);
  EXPECT_EQ(links[6].bandwidth, 18 * 26562);
}

TEST(NvidiaLinksTest, DirectLinksAreSharedOutAndOtherGpusHaveAPath) {
  const std::vector<Link> links = LinksOfFirst("v100:3+t4");
  ASSERT_EQ(links.size(), 3);
  EXPECT_EQ(links[0].type, "NV3");
  EXPECT_EQ(links[2].type, "NODE");
}

}  // namespace
}  // namespace gputwin
