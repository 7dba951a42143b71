#include <string>

#include "gtest/gtest.h"
#include "src/capture/archive.h"

namespace gputwin {
namespace {

TEST(CompressionTest, GzipComesBack) {
  const std::string packed = Gzip("plain").value();
  EXPECT_TRUE(IsCompressed(packed));
  EXPECT_EQ(Decompress(packed).value(), "plain");
}

TEST(CompressionTest, JoinedGzipFilesAreOne) {
  EXPECT_EQ(Decompress(Gzip("a").value() + Gzip("b").value()).value(), "ab");
}

TEST(CompressionTest, CutOrChangedGzipIsAnError) {
  std::string packed = Gzip("plain").value();
  EXPECT_EQ(
      Decompress(packed.substr(0, 12)).status(),
      absl::DataLossError("damaged gzip data at byte 12: it is cut short"));
  packed[packed.size() - 8] ^= 1;  // The checksum.
  EXPECT_EQ(Decompress(packed).status(),
            absl::DataLossError(
                "damaged gzip data at byte 21: incorrect data check"));
}

TEST(CompressionTest, TextThatStartsLikeBzip2IsNotCompressed) {
  EXPECT_FALSE(IsCompressed("BZh is how it starts"));
}

}  // namespace
}  // namespace gputwin
