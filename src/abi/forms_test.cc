#include "src/abi/forms.h"

#include <map>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/nvml.h"

namespace gputwin::abi {
namespace {

using ::testing::IsEmpty;
using namespace std::string_literals;

using Values = std::map<std::string, Value>;

Values Read(const Question& question, std::string_view result) {
  Values values;
  ReadResult(question, result, "", [&](const std::string& name, Value value) {
    values[name] = std::move(value);
  });
  return values;
}

std::optional<std::string> Write(const Row& row, const Values& values) {
  return WriteResult(QuestionOf(row), "", [&](const std::string& name) {
    return values.contains(name) ? &values.at(name) : nullptr;
  });
}

TEST(FormsTest, WritesAPciAddressAsNvmlDoes) {
  const std::string bytes =
      Write(nvml::kGetPciInfo, {{"pci_address", "0001:c1:00.0"s},
                                {"pci_device_id", uint64_t{0x2330}},
                                {"pci.vendor_id", uint64_t{0x10de}}})
          .value();
  nvml::PciInfo pci{};
  bytes.copy(reinterpret_cast<char*>(&pci), sizeof pci);
  EXPECT_STREQ(pci.busId, "00000001:C1:00.0");
  EXPECT_STREQ(pci.busIdLegacy, "0001:C1:00.0");
  EXPECT_EQ(pci.pciDeviceId, 0x233010de);
}

TEST(FormsTest, StructWithoutItsFirstFactIsNotWritten) {
  EXPECT_EQ(Write(nvml::kGetPciInfo, {{"pci_device_id", uint64_t{1}}}),
            std::nullopt);
  EXPECT_EQ(Write(cuda::kGetUuid, {{"uuid", "GPU-1234..."s}}), std::nullopt);
}

TEST(FormsTest, BytesThatMeanUnknownGiveNoFact) {
  EXPECT_THAT(Read(QuestionOf(nvml::kGetPciInfo),
                   std::string(sizeof(nvml::PciInfo), '\0')),
              IsEmpty());
  EXPECT_THAT(Read(QuestionOf(cuda::kGetUuid), std::string(16, '\0')),
              IsEmpty());
  EXPECT_THAT(Read(QuestionOf(hip::kGetUuid), "0000000000000000"), IsEmpty());
  EXPECT_THAT(Read(QuestionOf(cuda::kDriverGetVersion), "\xff\xff\xff\xff"),
              IsEmpty());
}

TEST(FormsTest, NumberIsDividedIntoTheFactsUnit) {
  const Attribute& clock =
      *std::ranges::find(cuda::kAttributes, "CLOCK_RATE", &Attribute::name);
  const int khz = 1'980'999;
  EXPECT_EQ(Read(QuestionOf(cuda::kGetAttribute, clock),
                 {reinterpret_cast<const char*>(&khz), sizeof khz}),
            (Values{{"clock_mhz", uint64_t{1980}}}));
}

TEST(FormsTest, ClearsDroppedMembersAndWhatFollowsAText) {
  const Member members[] = {
      {0, 4, {}, Form::kText}, {4, 1}, {5, 2, {}, Form::kDropped}};
  std::string bytes = "a\0xxbxxc"s;
  ClearUnused(members, bytes);
  EXPECT_EQ(bytes, "a\0\0\0b\0\0c"s);
}

}  // namespace
}  // namespace gputwin::abi
