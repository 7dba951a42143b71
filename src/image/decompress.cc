#include "src/image/decompress.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "src/image/region.h"

namespace gputwin {
namespace {

constexpr size_t kChunkSize = 1 << 16;

class ZlibDecompressor final : public Decompressor {
 public:
  explicit ZlibDecompressor(std::string_view input)
      : input_(input), state_(inflateInit(&stream_)) {}
  ~ZlibDecompressor() override { inflateEnd(&stream_); }

 private:
  absl::StatusOr<size_t> Fill(char* output, size_t size) override {
    const auto room = static_cast<uInt>(std::min(size, kChunkSize));
    stream_.next_out = reinterpret_cast<Bytef*>(output);
    stream_.avail_out = room;
    while (state_ == Z_OK && stream_.avail_out == room) {
      const auto offered =
          static_cast<uInt>(std::min(input_.size() - consumed_, kChunkSize));
      stream_.next_in =
          reinterpret_cast<const Bytef*>(input_.data()) + consumed_;
      stream_.avail_in = offered;
      state_ = inflate(&stream_, Z_NO_FLUSH);
      consumed_ += offered - stream_.avail_in;
    }
    if (state_ == Z_BUF_ERROR)
      return absl::DataLossError("the zlib stream is cut short");
    if (state_ != Z_OK && state_ != Z_STREAM_END) {
      return absl::DataLossError(
          absl::StrCat("zlib: ", stream_.msg ? stream_.msg : zError(state_)));
    }
    return room - stream_.avail_out;
  }

  uint64_t Consumed() const override { return consumed_; }

  std::string_view input_;
  size_t consumed_ = 0;
  z_stream stream_ = {};
  int state_;
};

class ZstdDecompressor final : public Decompressor {
 public:
  explicit ZstdDecompressor(std::string_view input)
      : input_{input.data(), input.size(), 0} {}
  ~ZstdDecompressor() override { ZSTD_freeDStream(stream_); }

 private:
  absl::StatusOr<size_t> Fill(char* output, size_t size) override {
    if (stream_ == nullptr)
      return absl::ResourceExhaustedError("zstd: out of memory");
    ZSTD_outBuffer buffer{output, size, 0};
    while (!has_ended_ && buffer.pos == 0) {
      const size_t result = ZSTD_decompressStream(stream_, &buffer, &input_);
      if (ZSTD_isError(result) != 0) {
        return absl::DataLossError(
            absl::StrCat("zstd: ", ZSTD_getErrorName(result)));
      }
      has_ended_ = result == 0;
      if (!has_ended_ && buffer.pos == 0 && input_.pos == input_.size) {
        return absl::DataLossError("the zstd stream is cut short");
      }
    }
    return buffer.pos;
  }

  uint64_t Consumed() const override { return input_.pos; }

  ZSTD_inBuffer input_;
  ZSTD_DStream* stream_ = ZSTD_createDStream();
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::Zlib(std::string_view input) {
  return std::make_unique<ZlibDecompressor>(input);
}

std::unique_ptr<Decompressor> Decompressor::Zstd(std::string_view input) {
  return std::make_unique<ZstdDecompressor>(input);
}

absl::StatusOr<std::string> Decompressor::Read(uint64_t offset, size_t size) {
  if (offset < position_) return absl::DataLossError("its parts overlap");
  std::string bytes;
  while (position_ < offset) {
    bytes.resize(std::min<uint64_t>(offset - position_, kChunkSize));
    GPUTWIN_RETURN_IF_ERROR(FillAll(bytes.data(), bytes.size()));
  }
  bytes.resize(size);
  GPUTWIN_RETURN_IF_ERROR(FillAll(bytes.data(), size));
  return bytes;
}

absl::StatusOr<uint64_t> Decompressor::Finish(uint64_t size) {
  GPUTWIN_RETURN_IF_ERROR(Read(size, 0).status());
  char extra = 0;
  GPUTWIN_VALUE_OR_RETURN(count, Fill(&extra, 1));
  if (count != 0)
    return absl::DataLossError("the stream is longer than its header says");
  return Consumed();
}

absl::Status Decompressor::FillAll(char* output, size_t size) {
  for (size_t done = 0; done < size;) {
    GPUTWIN_VALUE_OR_RETURN(count, Fill(output + done, size - done));
    if (count == 0) {
      return absl::DataLossError(
          absl::StrCat("the stream ends after ", position_, " plain bytes"));
    }
    done += count;
    position_ += count;
  }
  return absl::OkStatus();
}

}  // namespace gputwin
