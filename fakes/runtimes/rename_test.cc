#include "fakes/runtimes/rename.h"

#include "gtest/gtest.h"

namespace gputwin::fake {
namespace {

std::string IsaAfter(const char* target, const char* processor,
                     std::optional<bool> xnack) {
  const std::string prefix = "amdgcn-amd-amdhsa--";
  Answers agent = {
      {"hsa_isa_get_info_alt:0:NAME", Answer::Text(prefix + target)}};
  RenameHsaAgent(agent, processor, xnack);
  return agent["hsa_isa_get_info_alt:0:NAME"].data.substr(prefix.size());
}

TEST(RenameTest, KeepsOnlyTheFeaturesThatTheNewProcessorHas) {
  EXPECT_EQ(IsaAfter("gfx90a:sramecc+:xnack-", "gfx900", std::nullopt),
            "gfx900:xnack-");
  EXPECT_EQ(IsaAfter("gfx1010:xnack-", "gfx1030", std::nullopt), "gfx1030");
}

TEST(RenameTest, XnackChangesOnlyWhereTheProcessorHasIt) {
  EXPECT_EQ(IsaAfter("gfx90a:sramecc+:xnack-", "", true),
            "gfx90a:sramecc+:xnack+");
  EXPECT_EQ(IsaAfter("gfx1100", "", true), "gfx1100");
}

}  // namespace
}  // namespace gputwin::fake
