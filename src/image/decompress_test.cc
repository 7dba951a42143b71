#include "src/image/decompress.h"

#include <zstd.h>

#include <string>

#include "gtest/gtest.h"
#include "src/image/test_binaries.h"

namespace gputwin {
namespace {

std::string Zstd(const std::string& plain) {
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), plain.data(),
                              plain.size(), 1));
  return packed;
}

struct Method {
  const char* name;
  std::string (*compress)(const std::string&);
  std::unique_ptr<Decompressor> (*open)(std::string_view);
};

constexpr Method kMethods[] = {{"zlib", Zlib, Decompressor::Zlib},
                               {"zstd", Zstd, Decompressor::Zstd}};

TEST(DecompressorTest, SkipsForwardAndNeverBack) {
  for (const auto& [name, compress, open] : kMethods) {
    const std::string packed = compress(std::string(200'000, 'x') + "end");
    const auto stream = open(packed);
    EXPECT_EQ(stream->Read(199'999, 3).value(), "xen") << name;
    EXPECT_EQ(stream->Read(0, 1).status(),
              absl::DataLossError("its parts overlap"))
        << name;
  }
}

TEST(DecompressorTest, FinishFindsTheEndOfTheStream) {
  for (const auto& [name, compress, open] : kMethods) {
    const std::string input = compress("plain") + "more";
    EXPECT_EQ(open(input)->Finish(5).value(), input.size() - 4) << name;
    EXPECT_EQ(open(input)->Finish(4).status(),
              absl::DataLossError("the stream is longer than its header says"))
        << name;
    EXPECT_EQ(open(input)->Finish(6).status(),
              absl::DataLossError("the stream ends after 5 plain bytes"))
        << name;
  }
}

TEST(DecompressorTest, CutStreamIsAnError) {
  for (const auto& [name, compress, open] : kMethods) {
    std::string packed = compress("plain");
    packed.pop_back();
    EXPECT_EQ(open(packed)->Finish(5).status(),
              absl::DataLossError(std::string("the ") + name +
                                  " stream is cut short"));
  }
}

}  // namespace
}  // namespace gputwin
