#include "src/capture/text/unnamed_nodes.h"

#include "gtest/gtest.h"
#include "src/base/text.h"
#include "src/capture/text/test_text.h"

namespace gputwin {
namespace {

TEST(UnnamedNodesTest, NodeStartsWhereAKeyComesAgain) {
  UnnamedNodes nodes;
  nodes.Read("gfx_target_version", "0");
  nodes.Read("gfx_target_version", "90010");
  nodes.Read("device_id", "29711");
  nodes.Read("heap_type", "1");  // The file of a memory bank starts.
  nodes.Read("width", "4096");
  Snapshot snapshot;
  EXPECT_TRUE(nodes.Finish(snapshot));
  EXPECT_EQ(
      snapshot.files,
      (StringMap<FileRecord>{
          {Cat(kNodes, "0/properties"), {.content = "gfx_target_version 0\n"}},
          {Cat(kNodes, "1/properties"),
           {.content = "gfx_target_version 90010\ndevice_id 29711\n"}}}));
}

TEST(UnnamedNodesTest, LastLineWithoutAFirstShowsACut) {
  UnnamedNodes nodes;
  nodes.Read("max_engine_clk_ccompute", "3000");
  nodes.Read("gfx_target_version", "90010");
  Snapshot snapshot;
  EXPECT_FALSE(nodes.Finish(snapshot));
}

TEST(UnnamedNodesTest, WhatGrepPickedIsNoCutFile) {
  EXPECT_TRUE(LacksEnd("cpu_cores_count 0\ncaches_count 8\n"));
  EXPECT_FALSE(LacksEnd("cpu_cores_count 0\nsimd_count 8\n"));
  EXPECT_TRUE(LacksStart("vendor_id 4098\nmax_engine_clk_ccompute 1\n"));
  EXPECT_FALSE(LacksStart("max_engine_clk_ccompute 1\n"));
}

}  // namespace
}  // namespace gputwin
