#define ZLIB_CONST
#include <archive.h>
#include <zlib.h>

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "src/base/text.h"
#include "src/capture/archive.h"
#include "src/capture/archive_reader.h"
#include "src/capture/limits.h"

namespace gputwin {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr int kGzipWindow = MAX_WBITS + 16;

z_stream StreamFrom(std::string_view bytes) {
  return {.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
          .avail_in = static_cast<uInt>(bytes.size())};
}

// libarchive does not verify gzip's checksum; zlib does.
absl::StatusOr<std::string> Gunzip(std::string_view bytes) {
  z_stream stream = StreamFrom(bytes);
  if (inflateInit2(&stream, kGzipWindow) != Z_OK)
    return absl::ResourceExhaustedError("out of memory");
  const absl::Cleanup end = [&stream] { inflateEnd(&stream); };
  std::string result;
  char block[1 << 16];
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(block);
    stream.avail_out = sizeof block;
    const int status = inflate(&stream, Z_NO_FLUSH);
    const size_t size = sizeof block - stream.avail_out;
    if (result.size() + size > kMaxRecordingSize) return ExpandsTooFar();
    result.append(block, size);
    const size_t used = bytes.size() - stream.avail_in;
    if (status == Z_STREAM_END) {
      if (!bytes.substr(used).starts_with(kGzipMagic)) return result;
      inflateReset(&stream);
    } else if (status != Z_OK) {
      return absl::DataLossError(
          Cat("damaged gzip data at byte ", used, ": ",
              stream.msg != nullptr ? stream.msg : "it is cut short"));
    }
  }
}

}  // namespace

bool IsCompressed(std::string_view bytes) {
  constexpr std::string_view kMagics[] = {
      kGzipMagic, "\xfd\x37zXZ\0"sv, "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"};
  const bool is_bzip2 = bytes.starts_with("BZh") && bytes.size() > 10 &&
                        bytes.substr(4).starts_with("1AY&SY");
  return is_bzip2 || std::ranges::any_of(kMagics, [bytes](auto magic) {
           return bytes.starts_with(magic);
         });
}

absl::StatusOr<std::string> Decompress(std::string_view bytes) {
  if (bytes.starts_with(kGzipMagic)) return Gunzip(bytes);
  ArchiveReader reader;
  // Anything but success means that libarchive would start a program for it.
  if (archive_read_support_filter_xz(reader.get()) != ARCHIVE_OK ||
      archive_read_support_filter_zstd(reader.get()) != ARCHIVE_OK ||
      archive_read_support_filter_bzip2(reader.get()) != ARCHIVE_OK) {
    return absl::UnimplementedError("this build reads no compression but gzip");
  }
  archive_read_support_format_raw(reader.get());
  archive_entry* entry = nullptr;
  if (!reader.Open(bytes) ||
      archive_read_next_header(reader.get(), &entry) != ARCHIVE_OK) {
    return reader.Damage("");
  }
  return reader.ReadEntry("");
}

absl::StatusOr<std::string> Gzip(std::string_view bytes) {
  z_stream stream = StreamFrom(bytes);
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow,
                   MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
    return absl::ResourceExhaustedError("out of memory");
  }
  const absl::Cleanup end = [&stream] { deflateEnd(&stream); };
  std::string result(deflateBound(&stream, stream.avail_in), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(result.data());
  stream.avail_out = static_cast<uInt>(result.size());
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
    return absl::InternalError("zlib could not compress it");
  result.resize(stream.total_out);
  return result;
}

}  // namespace gputwin
