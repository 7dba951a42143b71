#include "src/report/json_report.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "nlohmann/json.hpp"

namespace gputwin {
namespace {

using ::testing::HasSubstr;

using nlohmann::json;

TEST(InfoJsonTest, UnknownIsNullAndEachFactHasItsSource) {
  Inventory inventory{{Device()}};
  inventory.devices[0].facts.Set(fact::kTarget, "gfx90a", Basis::kInferred,
                                 "pci");
  const json device = json::parse(InfoJson(inventory))["devices"][0];
  EXPECT_TRUE(device.at("memory_bytes").is_null());
  EXPECT_EQ(device["facts"]["target"].dump(),
            R"({"basis":"inferred","source":"pci","value":"gfx90a"})");
}

TEST(DoctorJsonTest, ConsequencesAreNested) {
  const Inventory inventory;
  const json report =
      json::parse(DoctorJson({inventory,
                              {{.stage = Stage::kAccess,
                                .consequences = {{.code = "gpu-unusable"}}}}}));
  EXPECT_EQ(report["problems"], 1);
  EXPECT_EQ(report["findings"][0]["stage"], "access");
  EXPECT_EQ(report["findings"][0]["consequences"][0]["code"], "gpu-unusable");
}

TEST(TableJsonTest, AnyBytesBecomeAscii) {
  Table table({"name"});
  table.AddRow({"é\xff"});
  EXPECT_THAT(TableJson("rows", table), HasSubstr(R"("name": "\u00e9\ufffd")"));
}

}  // namespace
}  // namespace gputwin
