#include "src/capture/redaction/vocabulary.h"

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(VocabularyTest, KnowsTheTermsOfGpuSoftware) {
  for (const char* term : {"HSA_STATUS_ERROR", "580.95.05", "gfx11-generic",
                           "sdma0", "0x1008", "libnuma.so.1", "GPU-c0ffee"})
    EXPECT_TRUE(IsKnownTerm(term)) << term;
  for (const char* term : {"hunter2", "10.1.2.3", "13209210333330",
                           "0x0123456789", "cuda_for_bob"})
    EXPECT_FALSE(IsKnownTerm(term)) << term;
}

TEST(VocabularyTest, KnowsTheFileNamesOfSystems) {
  for (const char* name :
       {"lib64", "rocm-6.4.1", "Program Files", "amdhip64_6.dll"})
    EXPECT_TRUE(IsKnownFileName(name)) << name;
  for (const char* name : {"ann", "1234", "10.1.2.3", "secret.dll"})
    EXPECT_FALSE(IsKnownFileName(name)) << name;
}

TEST(VocabularyTest, IpAddressIsNoVersion) {
  EXPECT_TRUE(IsIpAddress("10.1.2.255"));
  EXPECT_FALSE(IsIpAddress("5.15.167.256"));
  EXPECT_FALSE(IsIpAddress("6.4.1"));
}

}  // namespace
}  // namespace gputwin
