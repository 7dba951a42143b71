// Bounds-checked reading of a file's bytes, for the readers of this package.

#ifndef GPUTWIN_SRC_IMAGE_REGION_H_
#define GPUTWIN_SRC_IMAGE_REGION_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace gputwin {

// Part of a file, which knows where in the file it is.
class Region {
 public:
  Region() = default;
  explicit Region(std::string_view bytes, uint64_t file_offset = 0)
      : bytes_(bytes), file_offset_(file_offset) {}

  std::string_view bytes() const { return bytes_; }
  uint64_t size() const { return bytes_.size(); }
  uint64_t file_offset() const { return file_offset_; }

  // The `size` bytes at `offset`, or an error that says that `what` does not
  // fit.
  absl::StatusOr<Region> Slice(uint64_t offset, uint64_t size,
                               const char* what) const;
  // Likewise for `count` records of `size` bytes.
  absl::StatusOr<Region> Table(uint64_t offset, uint64_t count, uint64_t size,
                               const char* what) const;
  // Everything from `offset` on; empty past the end.
  Region From(uint64_t offset) const;

  // A little-endian number. Bytes past the end read as zero, so take a Slice of
  // a header before reading its fields.
  uint64_t Number(uint64_t offset, uint64_t width) const;
  uint8_t U8(uint64_t offset) const {
    return static_cast<uint8_t>(Number(offset, 1));
  }
  uint16_t U16(uint64_t offset) const {
    return static_cast<uint16_t>(Number(offset, 2));
  }
  uint32_t U32(uint64_t offset) const {
    return static_cast<uint32_t>(Number(offset, 4));
  }
  uint64_t U64(uint64_t offset) const { return Number(offset, 8); }

  // The text at `offset` up to a NUL, the region's end or `limit` bytes.
  std::string_view Text(uint64_t offset, size_t limit = 1024) const;

  // A DataLoss error, "at offset N: `problem`", where N counts in the file.
  absl::Status Error(uint64_t offset, const std::string& problem) const;

 private:
  std::string_view bytes_;
  uint64_t file_offset_ = 0;
};

// Returns `status` with `context` before its message.
absl::Status WithContext(const std::string& context,
                         const absl::Status& status);

#define GPUTWIN_RETURN_IF_ERROR(expression) \
  if (absl::Status status_ = (expression); !status_.ok()) return status_

// Declares `name` as the value of a StatusOr, or returns its error.
#define GPUTWIN_VALUE_OR_RETURN(name, expression)            \
  auto name##_or = (expression);                             \
  if (!name##_or.ok()) return std::move(name##_or).status(); \
  auto& name = *name##_or /* NOLINT(bugprone-macro-parentheses) */

}  // namespace gputwin

#endif  // GPUTWIN_SRC_IMAGE_REGION_H_
