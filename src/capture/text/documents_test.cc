#include "src/capture/text/documents.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/capture/text/test_gpus.h"

namespace gputwin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kXml = R"(<?xml version="1.0" ?>
<nvidia_smi_log><driver_version>535.54.03</driver_version><attached_gpus>2</attached_gpus>
<gpu id="00000000:01:00.0"><product_name>Tesla T4</product_name>
<fb_memory_usage><total>15360 MiB</total></fb_memory_usage></gpu>
<gpu id=""><product_name>NVIDIA L4</product_name></gpu></nvidia_smi_log>
)";

TEST(DocumentsTest, NvidiasXmlIsReadAsItsQuery) {
  const std::vector<Device> gpus = GpusIn(kXml);
  ASSERT_EQ(gpus.size(), 2);
  EXPECT_EQ(gpus[0].Label(), "sm_75 at 0000:01:00.0");
  EXPECT_EQ(gpus[0].facts.Get(fact::kNvmlMemoryBytes), uint64_t{15360} << 20);
  EXPECT_EQ(gpus[1].target(), "sm_89");
}

TEST(DocumentsTest, CutXmlKeepsItsWholeValuesAndNamesTheCause) {
  const std::string_view cut = kXml.substr(0, kXml.find("60 MiB"));
  EXPECT_EQ(GpusIn(cut).at(0).facts.Get(fact::kNvmlMemoryBytes), std::nullopt);
  EXPECT_THAT(Read(cut).gaps, ElementsAre(HasSubstr("1 of at least 2"),
                                          HasSubstr("XML is not read whole")));
}

TEST(DocumentsTest, JsonMayStartWithItsSystem) {
  EXPECT_EQ(
      GpusIn(R"({"system": {}, "card0": {"GPU ID": "0x738c"}})").at(0).target(),
      "gfx908");
}

TEST(DocumentsTest, BrokenJsonIsAnErrorThatNamesIt) {
  EXPECT_THAT(
      std::string(
          ParseRecording(R"({"card0": {"GPU ID": )").status().message()),
      HasSubstr("rocm-smi's JSON is not read"));
}

}  // namespace
}  // namespace gputwin
