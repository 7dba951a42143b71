#include "src/capture/redaction/free_text.h"

#include <string>

#include "gtest/gtest.h"

namespace gputwin {
namespace {

// Runs both passes.
std::string Redacted(std::string (*redact)(std::string_view, Names&),
                     std::string_view text) {
  Names names;
  redact(text, names);
  names.Freeze();
  return redact(text, names);
}

TEST(FreeTextTest, PathKeepsOnlyKnownNames) {
  EXPECT_EQ(Redacted(RedactPath, "/scratch/ann/rocm-6.4/lib"),
            "/scratch/private/rocm-6.4/lib");
  EXPECT_EQ(Redacted(RedactPath, "/home/cuda/ann.conf"),
            "/home/user/private.conf");
  EXPECT_EQ(Redacted(RedactPath, "/sys/anything"), "/sys/anything");
}

TEST(FreeTextTest, DriveLetterDoesNotSplitAList) {
  EXPECT_EQ(Redacted(RedactPathList, "/ann:/bob:/ann"),
            "/private:/private2:/private");
  EXPECT_EQ(Redacted(RedactPathList, R"(C:\ann;D:\bin)"),
            R"(C:\private;D:\bin)");
}

TEST(FreeTextTest, UnknownKeyTakesItsValueAlong) {
  EXPECT_EQ(Redacted(KeepKnownWords, "error: pin=1234 mode=hunter2"),
            "error: REMOVED mode=REMOVED");
}

TEST(FreeTextTest, OnlyALineWithAnAddressLosesWords) {
  EXPECT_EQ(Redacted(RedactAddresses,
                     "Radeon Wombat\nRadeon Wombat at ann@example.org\n"),
            "Radeon Wombat\nRadeon REMOVED at REMOVED\n");
}

TEST(FreeTextTest, DriversTextLosesProcessesAndSerialNumbers) {
  EXPECT_EQ(Redacted(RedactDriverText,
                     "fault in wombat[4242]\nBoard Serial Number: 12\n"),
            "fault in REMOVED\nBoard Serial REMOVED\n");
}

}  // namespace
}  // namespace gputwin
