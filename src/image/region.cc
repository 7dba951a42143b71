#include "src/image/region.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"

namespace gputwin {

absl::StatusOr<Region> Region::Slice(uint64_t offset, uint64_t size,
                                     const char* what) const {
  if (offset > bytes_.size()) {
    return Error(bytes_.size(),
                 absl::StrCat("the data ends ", offset - bytes_.size(),
                              " bytes before ", what));
  }
  if (size > bytes_.size() - offset) {
    return Error(offset, absl::StrCat(what, " needs ", size, " bytes, but ",
                                      bytes_.size() - offset, " are left"));
  }
  return Region(bytes_.substr(offset, size), file_offset_ + offset);
}

absl::StatusOr<Region> Region::Table(uint64_t offset, uint64_t count,
                                     uint64_t size, const char* what) const {
  constexpr uint64_t kMost = std::numeric_limits<uint64_t>::max();
  return Slice(offset, size != 0 && count > kMost / size ? kMost : count * size,
               what);
}

Region Region::From(uint64_t offset) const {
  offset = std::min(offset, size());
  return Region(bytes_.substr(offset), file_offset_ + offset);
}

uint64_t Region::Number(uint64_t offset, uint64_t width) const {
  uint64_t value = 0;
  for (uint64_t i = 0; i < width && offset < size() && i < size() - offset;
       ++i) {
    value |= uint64_t{static_cast<uint8_t>(bytes_[offset + i])} << (8 * i);
  }
  return value;
}

std::string_view Region::Text(uint64_t offset, size_t limit) const {
  const std::string_view text = From(offset).bytes().substr(0, limit);
  return text.substr(0, text.find('\0'));
}

absl::Status Region::Error(uint64_t offset, const std::string& problem) const {
  return absl::DataLossError(
      absl::StrCat("at offset ", file_offset_ + offset, ": ", problem));
}

absl::Status WithContext(const std::string& context,
                         const absl::Status& status) {
  return {status.code(), absl::StrCat(context, status.message())};
}

}  // namespace gputwin
