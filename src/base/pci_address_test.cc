#include "src/base/pci_address.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(PciAddressTest, ReadsTheSpellingsOfSysfsNvmlAndLspci) {
  for (const char* text : {"0000:c1:00.3", "00000000:C1:00.3", "c1:00.3"})
    EXPECT_EQ(PciAddress::Parse(text), (PciAddress{0, 0xc1, 0, 3})) << text;
}

TEST(PciAddressTest, RefusesWhatIsNoAddress) {
  for (const char* text :
       {"", "c1:00", "0000:c1:00.8", "0000-c1:00.0", "000000000:c1:00.0"}) {
    EXPECT_EQ(PciAddress::Parse(text), std::nullopt) << text;
  }
}

TEST(PciAddressTest, KeepsALongDomainWhole) {
  EXPECT_EQ((PciAddress{0x10000, 1, 2, 3}).ToString(), "10000:01:02.3");
}

}  // namespace
}  // namespace gputwin
