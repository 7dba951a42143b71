#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/backends/test_support.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using namespace std::string_literals;

TEST(PciTest, ListsOnlyGpus) {
  const auto event = [](const char* pci_class, const char* id) {
    return "PCI_CLASS="s + pci_class + "\nPCI_ID=" + id + "\n";
  };
  const ProbeResult result = AskBackend(
      source::kPci,
      WithFiles("/sys/bus/pci/devices/0000:",
                {{"00:0b.0/uevent", event("120000", "8086:7D1D")},  // An NPU.
                 {"01:00.0/uevent", event("30000", "10DE:2704")},
                 {"01:00.1/uevent", event("40300", "10DE:22BB")},  // Audio.
                 {"02:00.0/uevent", event("30000", "1A03:2000")},  // A BMC.
                 {"03:00.0/uevent", event("120000", "1002:75A0")}}));
  EXPECT_THAT(result.devices,
              ElementsAre(HasTarget("gfx950"), HasTarget("sm_89")));
}

TEST(PciTest, DiscoveredVersionNamesAChipWithAnUnknownId) {
  const ProbeResult result =
      AskBackend(source::kPci,
                 WithFiles("/sys/bus/pci/devices/0000:03:00.0/",
                           {{"uevent", "PCI_CLASS=30000\nPCI_ID=1002:FFF0\n"},
                            {"ip_discovery/die/0/11/0/major", "11\n"},
                            {"ip_discovery/die/0/11/0/minor", "0\n"},
                            {"ip_discovery/die/0/11/0/revision", "1\n"}}));
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("gfx1103")));
}

}  // namespace
}  // namespace gputwin
