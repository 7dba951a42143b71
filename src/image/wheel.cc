#include "src/image/wheel.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "src/image/region.h"
#include "src/image/scan.h"

namespace gputwin {
namespace {

constexpr uint64_t kHeadSize = 4096;
constexpr uint64_t kLargestMember = uint64_t{8} << 30;
// Binaries together may expand to this many times the wheel, plus the slack.
constexpr uint64_t kMostExpansion = 200;
constexpr uint64_t kSlack = 64 << 20;

class Wheel {
 public:
  explicit Wheel(std::string_view bytes)
      : file_(bytes), budget_(bytes.size() * kMostExpansion + kSlack) {}

  absl::Status Open() {
    archive_read_support_format_zip_seekable(reader_.get());
    if (archive_read_open_memory(reader_.get(), file_.bytes().data(),
                                 file_.size()) == ARCHIVE_OK) {
      return absl::OkStatus();
    }
    return file_.Error(file_.size(),
                       "the zip file does not end with its list of members");
  }

  // Returns null after the last member.
  absl::StatusOr<archive_entry*> Next() {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(reader_.get(), &entry);
    if (result == ARCHIVE_EOF) return nullptr;
    // A warning is about a name that the locale cannot spell.
    if (result < ARCHIVE_WARN) return LastError();
    return entry;
  }

  // libarchive drops a UTF-8 name that the locale cannot spell. That one is
  // taken from the member's header, which ends where the reader now stands.
  std::string NameOf(archive_entry* entry) const {
    if (const char* name = archive_entry_pathname(entry)) return name;
    constexpr uint64_t kFixedSize = 30;
    const uint64_t end = archive_filter_bytes(reader_.get(), 0);
    for (uint64_t size = kFixedSize; size <= std::min(end, kHeadSize); ++size) {
      const Region header = file_.From(end - size);
      if (IsWheel(header.bytes()) &&
          kFixedSize + header.U16(26) + header.U16(28) == size) {
        return std::string(header.Text(kFixedSize, header.U16(26)));
      }
    }
    return absl::StrCat("the member at offset ", end);
  }

  // Returns nothing for a member that is no binary.
  std::optional<absl::StatusOr<Units>> ScanMember(uint64_t size) {
    char head[kHeadSize];
    const size_t head_size = std::min(size, kHeadSize);
    if (absl::Status status = Read(head, head_size); !status.ok())
      return status;
    if (!IsBinary({head, head_size})) return std::nullopt;
    if (size > kLargestMember || size > budget_) {
      return Error(absl::StrCat(
          "the member expands to ", size, " bytes; the limits are 8 GiB, and ",
          kMostExpansion, " times the wheel's size in all"));
    }
    budget_ -= size;
    // Not a string, which would touch every page of a size that may be false.
    const std::unique_ptr<char[]> bytes(new (std::nothrow) char[size]);
    if (bytes == nullptr)
      return Error(absl::StrCat("no memory for the member's ", size, " bytes"));
    std::memcpy(bytes.get(), head, head_size);
    if (absl::Status status = Read(bytes.get() + head_size, size - head_size);
        !status.ok()) {
      return status;
    }
    // The checksum is compared at the member's end.
    if (archive_read_data(reader_.get(), head, 1) != 0) return LastError();
    return ScanBinary({bytes.get(), size});
  }

 private:
  absl::Status Read(char* output, uint64_t size) {
    while (size > 0) {
      const la_ssize_t count = archive_read_data(reader_.get(), output, size);
      if (count <= 0) return LastError();
      output += count;
      size -= count;
    }
    return absl::OkStatus();
  }

  absl::Status Error(const std::string& problem) const {
    return file_.Error(archive_filter_bytes(reader_.get(), 0),
                       absl::StrCat("in the zip file: ", problem));
  }

  absl::Status LastError() const {
    const char* const message = archive_error_string(reader_.get());
    return Error(message ? absl::CHexEscape(absl::StripAsciiWhitespace(message))
                         : "a member is not of its stated size");
  }

  Region file_;
  uint64_t budget_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{
      archive_read_new(), archive_read_free};
};

}  // namespace

bool IsWheel(std::string_view head) { return head.starts_with("PK\3\4"); }

absl::Status ScanWheel(
    std::string_view bytes,
    absl::FunctionRef<void(const std::string&, absl::StatusOr<Units>)> visit) {
  Wheel wheel(bytes);
  GPUTWIN_RETURN_IF_ERROR(wheel.Open());
  while (true) {
    GPUTWIN_VALUE_OR_RETURN(entry, wheel.Next());
    if (entry == nullptr) return absl::OkStatus();
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    const std::string name = wheel.NameOf(entry);
    if (auto units = wheel.ScanMember(archive_entry_size(entry)))
      visit(name, *std::move(units));
  }
}

}  // namespace gputwin
