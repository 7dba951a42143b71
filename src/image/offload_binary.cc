#include "absl/strings/str_cat.h"
#include "src/image/containers.h"
#include "src/image/device_code.h"

namespace gputwin {
namespace {

constexpr uint64_t kHeaderSize = 32;
constexpr uint64_t kEntrySize = 40;
constexpr uint64_t kPairSize = 16;

absl::StatusOr<std::string_view> ValueOf(std::string_view key, Region pairs,
                                         Region binary) {
  for (uint64_t at = 0; at < pairs.size(); at += kPairSize) {
    if (pairs.U64(at) >= binary.size() || pairs.U64(at + 8) >= binary.size()) {
      return pairs.Error(at, "a string lies outside the offload binary");
    }
    if (binary.Text(pairs.U64(at)) == key)
      return binary.Text(pairs.U64(at + 8));
  }
  return std::string_view();
}

}  // namespace

absl::StatusOr<ContainerRead> ReadOffloadBinary(Region bytes) {
  GPUTWIN_VALUE_OR_RETURN(
      header, bytes.Slice(0, kHeaderSize, "the offload binary's header"));
  if (header.U32(4) != 1) {
    return header.Error(
        4, absl::StrCat("the offload binary has version ", header.U32(4),
                        "; only version 1 is known"));
  }
  GPUTWIN_VALUE_OR_RETURN(binary,
                          bytes.Slice(0, header.U64(8), "the offload binary"));
  GPUTWIN_VALUE_OR_RETURN(entry, binary.Slice(header.U64(16), kEntrySize,
                                              "the offload binary's entry"));
  GPUTWIN_VALUE_OR_RETURN(pairs,
                          binary.Table(entry.U64(8), entry.U64(16), kPairSize,
                                       "the offload binary's strings"));
  GPUTWIN_VALUE_OR_RETURN(content, binary.Slice(entry.U64(24), entry.U64(32),
                                                "the offload binary's image"));
  ContainerRead read{.size = binary.size()};
  if (content.bytes().starts_with(kFatBinaryMagic)) {
    GPUTWIN_VALUE_OR_RETURN(inner, ReadFatBinary(content));
    read.unit = std::move(inner.unit);
  } else {
    GPUTWIN_VALUE_OR_RETURN(triple, ValueOf("triple", pairs, binary));
    GPUTWIN_VALUE_OR_RETURN(target, ValueOf("arch", pairs, binary));
    GPUTWIN_VALUE_OR_RETURN(code, ReadLabelledCode(triple, target, content));
    read.unit.images.push_back(
        {std::move(code), content.file_offset(), content.size()});
  }
  read.unit.container = Container::kOffloadBinary;
  read.unit.offset = bytes.file_offset();
  return read;
}

}  // namespace gputwin
