#include "src/capture/archive.h"

#include <archive_entry.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/capture/archive_reader.h"
#include "src/capture/limits.h"

namespace gputwin {
namespace {

using Kind = FileRecord::Kind;

constexpr size_t kTarBlock = 512;

bool IsTarHeader(std::string_view bytes) {
  constexpr size_t kMagicAt = 257;
  return bytes.size() > kMagicAt &&
         bytes.substr(kMagicAt).starts_with("ustar") &&
         bytes.substr(0, kTarBlock).find('\0') != std::string_view::npos;
}

// Windows' own zip tools separate names with backslashes.
std::string AbsolutePath(std::string_view name) {
  std::string path;
  for (const std::string_view part : Split(name, "/\\")) {
    if (part == "..") {
      if (!path.empty()) path.resize(path.rfind('/'));
    } else if (part != ".") {
      (path += '/') += part;
    }
  }
  return path;
}

absl::StatusOr<FileRecord> ReadRecord(ArchiveReader& reader,
                                      archive_entry* entry,
                                      const StringMap<FileRecord>& earlier,
                                      std::string_view path) {
  if (const char* original = archive_entry_hardlink(entry)) {
    const auto found = earlier.find(AbsolutePath(original));
    if (found == earlier.end()) return FileRecord{.error = "EIO"};
    if (!reader.Spend(found->second.content.size())) return ExpandsTooFar();
    return found->second;
  }
  if (const char* target = archive_entry_symlink(entry))
    return FileRecord{.kind = Kind::kLink, .content = target};
  if (archive_entry_filetype(entry) == AE_IFDIR)
    return FileRecord{.kind = Kind::kDirectory};
  if (archive_entry_filetype(entry) != AE_IFREG)
    return FileRecord{.kind = Kind::kDevice};
  if (std::cmp_greater(archive_entry_size(entry), kMaxRecordingSize))
    return ExpandsTooFar();
  absl::StatusOr<std::string> content = reader.ReadEntry(Cat(" in ", path));
  if (!content.ok()) return content.status();
  return FileRecord{.content = *std::move(content)};
}

// libarchive drops a zip member's name if the locale cannot spell it. It is
// then taken from the member's header, with which the bytes read so far end.
std::optional<std::string_view> NameInZipHeader(std::string_view read) {
  constexpr size_t kFixedSize = 30;
  constexpr size_t kNameSizeAt = 26;
  const size_t start = read.rfind("PK\3\4");
  if (start == std::string_view::npos || read.size() - start < kFixedSize)
    return std::nullopt;
  const size_t size = static_cast<uint8_t>(read[start + kNameSizeAt]) |
                      static_cast<uint8_t>(read[start + kNameSizeAt + 1]) << 8;
  return read.substr(start + kFixedSize, size);
}

// Adds the folders above `path`. False if their names pass the limit.
bool AddFolders(std::string_view path, StringMap<FileRecord>& files,
                ArchiveReader& reader) {
  while (true) {
    path = path.substr(0, path.rfind('/'));
    if (path.empty() || files.contains(path)) return true;
    if (!reader.Spend(path.size())) return false;
    files.emplace(path, FileRecord{.kind = Kind::kDirectory});
  }
}

// libarchive takes a tar that stops between two members for a whole one, and
// does not look past the blocks of zeros with which a tar ends.
absl::Status CheckEndOfTar(const ArchiveReader& reader, std::string_view bytes,
                           std::string_view last_path) {
  if ((archive_format(reader.get()) & ARCHIVE_FORMAT_BASE_MASK) !=
      ARCHIVE_FORMAT_TAR) {
    return absl::OkStatus();
  }
  const size_t end = std::min<size_t>(
      archive_read_header_position(reader.get()), bytes.size());
  if (bytes.size() - end < kTarBlock) {
    return absl::DataLossError(
        Printable(Cat("damaged archive near byte ", end, " after ", last_path,
                      ": it is cut short, since tar's end mark is missing")));
  }
  for (size_t at = end; at < bytes.size(); at += kTarBlock) {
    if (!IsTarHeader(bytes.substr(at))) continue;
    return absl::DataLossError(
        Cat("damaged archive near byte ", at,
            ": more members follow tar's end mark; if two archives were "
            "joined, give one of them"));
  }
  return absl::OkStatus();
}

// Whether a member would replace one of the same name that tells of another
// GPU, as when a second machine was appended.
bool ReplacesGpu(std::string_view path, const FileRecord& record,
                 const StringMap<FileRecord>& files) {
  const auto old = files.find(path);
  return old != files.end() && old->second.kind == Kind::kFile &&
         record.kind == Kind::kFile && old->second.content != record.content &&
         !old->second.content.empty() &&
         (BaseName(path) == "device" ||
          Contains(old->second.content, "simd_count ") ||
          Contains(old->second.content, "gfx_target_version "));
}

}  // namespace

absl::StatusOr<std::string> ArchiveReader::ReadEntry(std::string_view place) {
  std::string content;
  char block[1 << 16];
  while (true) {
    const la_ssize_t size = archive_read_data(get(), block, sizeof block);
    if (size == 0) return content;
    if (size < 0) return Damage(place);
    if (!Spend(size)) return ExpandsTooFar();
    content.append(block, size);
  }
}

absl::Status ArchiveReader::Damage(std::string_view place) const {
  const char* message = archive_error_string(get());
  const int64_t offset =
      archive_filter_count(get()) > 0 ? archive_filter_bytes(get(), -1) : 0;
  return absl::DataLossError(
      Printable(Cat("damaged archive near byte ", offset, place, ": ",
                    Trim(message != nullptr ? message : "it is cut short"))));
}

bool IsArchive(std::string_view bytes) {
  return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6") ||
         IsTarHeader(bytes);
}

absl::StatusOr<StringMap<FileRecord>> ReadArchive(std::string_view bytes) {
  ArchiveReader reader;
  archive_read_support_format_tar(reader.get());
  archive_read_support_format_zip(reader.get());
  if (!reader.Open(bytes)) return reader.Damage("");

  StringMap<FileRecord> files;
  std::string path;
  for (size_t count = 0;; ++count) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) {
      if (absl::Status end = CheckEndOfTar(reader, bytes, path); !end.ok())
        return end;
      return files;
    }
    // A warning is about a name that is not in this locale's character set.
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
      return reader.Damage(path.empty() ? "" : Cat(" after ", path));
    if (std::max(count, files.size()) >= kMaxEntries)
      return OverLimit(kMaxEntries, "files and folders");
    const char* spelled = archive_entry_pathname(entry);
    const std::optional<std::string_view> name =
        spelled != nullptr ? spelled
                           : NameInZipHeader(bytes.substr(
                                 0, archive_filter_bytes(reader.get(), 0)));
    if (!name) return reader.Damage(Cat(" after ", path));
    path = AbsolutePath(*name);
    if (path.empty()) continue;
    if (std::cmp_greater(std::ranges::count(path, '/'), kMaxPathDepth))
      return OverLimit(kMaxPathDepth, "levels of folders");
    absl::StatusOr<FileRecord> record = ReadRecord(reader, entry, files, path);
    if (!record.ok()) return record.status();
    if (ReplacesGpu(path, *record, files)) {
      return absl::InvalidArgumentError(
          Printable(Cat("it holds more than one machine (.", path,
                        " is in it twice, and differs); give one of them")));
    }
    if (!AddFolders(path, files, reader)) return ExpandsTooFar();
    files.insert_or_assign(path, *std::move(record));
  }
}

}  // namespace gputwin
