#include "fakes/snapshot_files.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/host/errors.h"
#include "src/host/resolve_path.h"

namespace gputwin {
namespace {

using Kind = FileRecord::Kind;

bool IsAbsent(const FileRecord& record) { return record.error == "ENOENT"; }

std::string FolderPrefix(const std::string& path) {
  return path == "/" ? path : path + "/";
}

}  // namespace

absl::StatusOr<std::string> SnapshotFiles::Resolve(const std::string& path,
                                                   bool follow_last) const {
  const auto read_link =
      [this](const std::string& part) -> std::optional<std::string> {
    const auto found = snapshot_.files.find(part);
    if (found == snapshot_.files.end() || found->second.kind != Kind::kLink ||
        !found->second.error.empty()) {
      return std::nullopt;
    }
    return found->second.content;
  };
  return ResolvePath(path, read_link, follow_last);
}

absl::Status SnapshotFiles::WhyMissing(std::string_view path) const {
  while (!(path = path.substr(0, path.rfind('/'))).empty()) {
    const auto above = snapshot_.files.find(path);
    if (above == snapshot_.files.end()) continue;
    if (!above->second.error.empty()) return OsError(above->second.error);
    if (above->second.kind != Kind::kDirectory) return OsError("ENOTDIR");
  }
  return snapshot_.closed ? OsError("ENOENT") : NotRecorded();
}

absl::StatusOr<SnapshotFiles::Found> SnapshotFiles::Find(
    const std::string& path, bool follow_last) const {
  static const FileRecord kFolder{Kind::kDirectory};
  absl::StatusOr<std::string> resolved = Resolve(path, follow_last);
  if (!resolved.ok()) return resolved.status();
  const StringMap<FileRecord>& files = snapshot_.files;
  if (const auto found = files.find(*resolved); found != files.end()) {
    if (IsAbsent(found->second)) return OsError("ENOENT");
    return Found{*std::move(resolved), &found->second};
  }
  const std::string prefix = FolderPrefix(*resolved);
  for (auto below = files.lower_bound(prefix);
       below != files.end() && below->first.starts_with(prefix); ++below) {
    if (!IsAbsent(below->second)) return Found{*std::move(resolved), &kFolder};
  }
  return WhyMissing(*resolved);
}

absl::StatusOr<std::string> SnapshotFiles::Read(const std::string& path) const {
  const absl::StatusOr<Found> found = Find(path);
  if (!found.ok()) return found.status();
  const FileRecord& record = *found->record;
  if (!record.error.empty()) return OsError(record.error);
  if (record.kind == Kind::kDirectory) return OsError("EISDIR");
  if (record.kind != Kind::kFile) return NotRecorded();
  if (record.content.size() > kMaxFileSize) return OsError("EFBIG");
  return record.content;
}

absl::StatusOr<std::vector<std::string>> SnapshotFiles::List(
    const std::string& path) const {
  const absl::StatusOr<Found> found = Find(path);
  if (!found.ok()) return found.status();
  if (!found->record->error.empty()) return OsError(found->record->error);
  if (found->record->kind != Kind::kDirectory) return OsError("ENOTDIR");

  const StringMap<FileRecord>& files = snapshot_.files;
  const std::string prefix = FolderPrefix(found->path);
  std::vector<std::string> names;
  auto next = files.upper_bound(prefix);
  while (next != files.end() && next->first.starts_with(prefix)) {
    if (IsAbsent(next->second)) {
      ++next;
      continue;
    }
    const size_t end = next->first.find('/', prefix.size());
    names.push_back(next->first.substr(prefix.size(), end - prefix.size()));
    // '0' follows '/', so this passes over the rest of a subfolder.
    next = end == std::string::npos
               ? std::next(next)
               : files.lower_bound(Cat(prefix, names.back(), "0"));
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

absl::StatusOr<std::string> SnapshotFiles::ReadLink(
    const std::string& path) const {
  const absl::StatusOr<Found> found = Find(path, /*follow_last=*/false);
  if (!found.ok()) return found.status();
  if (found->record->kind != Kind::kLink) return OsError("EINVAL");
  if (!found->record->error.empty()) return OsError(found->record->error);
  return found->record->content;
}

absl::StatusOr<FileInfo> SnapshotFiles::Stat(const std::string& path) const {
  const absl::StatusOr<Found> found = Find(path);
  if (!found.ok()) return found.status();
  const FileRecord& record = *found->record;
  FileInfo info{FileInfo::Kind::kFile, record.mode, record.owner, record.group};
  if (record.kind == Kind::kDirectory) info.kind = FileInfo::Kind::kDirectory;
  if (record.kind == Kind::kDevice) info.kind = FileInfo::Kind::kDevice;
  return info;
}

absl::Status SnapshotFiles::CheckNode(
    const std::string& path,
    std::optional<std::string> FileRecord::* error) const {
  const absl::StatusOr<Found> found = Find(path);
  if (!found.ok()) return found.status();
  const std::optional<std::string>& name = found->record->*error;
  if (!name) return NotRecorded();
  return name->empty() ? absl::OkStatus() : OsError(*name);
}

absl::Status SnapshotFiles::CheckAccess(const std::string& path) const {
  return CheckNode(path, &FileRecord::access_error);
}
absl::Status SnapshotFiles::CheckOpen(const std::string& path) const {
  return CheckNode(path, &FileRecord::open_error);
}

}  // namespace gputwin
