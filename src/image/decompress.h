// Reads parts of a compressed stream without holding all of it in memory.

#ifndef GPUTWIN_SRC_IMAGE_DECOMPRESS_H_
#define GPUTWIN_SRC_IMAGE_DECOMPRESS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace gputwin {

class Decompressor {
 public:
  // `input` starts with the stream, may go on after it, and must outlive this.
  static std::unique_ptr<Decompressor> Zlib(std::string_view input);
  static std::unique_ptr<Decompressor> Zstd(std::string_view input);

  Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  // Returns `size` plain bytes from `offset`, which must not be before
  // position(). A stream that ends sooner is an error.
  absl::StatusOr<std::string> Read(uint64_t offset, size_t size);

  // Reads to the end of the stream, which must be at plain offset `size`, and
  // returns the number of compressed bytes.
  absl::StatusOr<uint64_t> Finish(uint64_t size);

  uint64_t position() const { return position_; }

 private:
  // Returns the number of bytes written, which is 0 only at the stream's end.
  virtual absl::StatusOr<size_t> Fill(char* output, size_t size) = 0;
  virtual uint64_t Consumed() const = 0;

  absl::Status FillAll(char* output, size_t size);

  uint64_t position_ = 0;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_IMAGE_DECOMPRESS_H_
