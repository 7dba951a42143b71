#include "src/capture/file_recorder.h"

#include <algorithm>
#include <utility>

#include "src/base/text.h"
#include "src/capture/limits.h"
#include "src/host/errors.h"
#include "src/host/resolve_path.h"

namespace gputwin {

using Kind = FileRecord::Kind;

std::optional<std::string> FileRecorder::LinkAt(const std::string& path,
                                                bool& absent) {
  if (absent) return std::nullopt;
  const auto [entry, is_new] = links_.try_emplace(path);
  absl::StatusOr<std::string>& target = entry->second;
  if (is_new) {
    target = files_.ReadLink(path);
    if (target.ok()) records_[path] = {.kind = Kind::kLink, .content = *target};
    if (absl::IsNotFound(target.status())) RecordError(path, target.status());
  }
  absent = absl::IsNotFound(target.status());
  return target.ok() ? std::optional(*target) : std::nullopt;
}

std::optional<std::string> FileRecorder::Resolve(const std::string& path,
                                                 bool follow_last) {
  bool absent = false;
  absl::StatusOr<std::string> real = ResolvePath(
      path, [&](const std::string& part) { return LinkAt(part, absent); },
      follow_last);
  if (!real.ok() || absent ||
      std::cmp_greater(std::ranges::count(*real, '/'), kMaxPathDepth)) {
    return std::nullopt;
  }
  return *std::move(real);
}

void FileRecorder::RecordError(const std::string& real,
                               const absl::Status& status, Kind kind) {
  if (IsNotRecorded(status)) return;
  const std::string_view error = OsErrorName(status);
  if (error == "EISDIR") {
    records_.try_emplace(real, FileRecord{.kind = Kind::kDirectory});
  } else if (error != "ENOTDIR") {
    records_[real] = {.kind = error == "ENOENT" ? Kind::kFile : kind,
                      .error = std::string(error)};
  } else if (const std::string above(DirName(real)); files_.Stat(real).ok()) {
    records_.try_emplace(real);
  } else if (!above.empty()) {
    RecordError(above, status);
  }
}

std::string FileRecorder::File(const std::string& path, Filter filter) {
  const std::optional<std::string> real = Resolve(path);
  if (!real) return "";
  const absl::StatusOr<std::string> content = files_.Read(*real);
  if (!content.ok()) {
    RecordError(*real, content.status());
    return "";
  }
  return records_[*real].content = filter ? filter(*content) : *content;
}

std::vector<std::string> FileRecorder::FolderAt(const std::string& real) {
  absl::StatusOr<std::vector<std::string>> names = files_.List(real);
  if (!names.ok()) {
    RecordError(real, names.status(), Kind::kDirectory);
    return {};
  }
  records_[real].kind = Kind::kDirectory;
  std::ranges::sort(*names);
  return *std::move(names);
}

std::vector<std::string> FileRecorder::Folder(const std::string& path) {
  const std::optional<std::string> real = Resolve(path);
  return real ? FolderAt(*real) : std::vector<std::string>();
}

void FileRecorder::TreeAt(const std::string& real, int depth) {
  const absl::StatusOr<FileInfo> info = files_.Stat(real);
  if (info.ok() && info->kind == FileInfo::Kind::kDirectory) {
    if (depth == 0 || !walked_.insert(real).second) return;
    const std::vector<std::string> names = FolderAt(real);
    // A folder with entries needs no record of its own.
    const size_t before = records_.size();
    for (const std::string& name : names) {
      if (records_.size() >= kMaxEntries) break;
      const std::string path = Cat(real, "/", name);
      if (files_.ReadLink(path).ok()) {
        Tree(path, depth - 1);
      } else {
        TreeAt(path, depth - 1);
      }
    }
    if (records_.size() > before) records_.erase(real);
  } else if (absl::StatusOr<std::string> content = files_.Read(real);
             content.ok()) {
    records_[real].content = *std::move(content);
  } else {
    RecordError(real, content.status());
  }
}

void FileRecorder::Tree(const std::string& path, int depth) {
  if (const std::optional<std::string> real = Resolve(path))
    TreeAt(*real, depth);
}

void FileRecorder::Link(const std::string& path) {
  const std::optional<std::string> real = Resolve(path, /*follow_last=*/false);
  bool absent = false;
  if (real && !LinkAt(*real, absent) && !absent) Presence(*real);
}

bool FileRecorder::Presence(const std::string& path) {
  const std::optional<std::string> real = Resolve(path);
  if (!real) return false;
  const absl::StatusOr<FileInfo> info = files_.Stat(*real);
  if (!info.ok()) {
    RecordError(*real, info.status());
    return false;
  }
  Kind& kind = records_[*real].kind;
  if (info->kind == FileInfo::Kind::kDirectory) kind = Kind::kDirectory;
  if (info->kind == FileInfo::Kind::kDevice) kind = Kind::kDevice;
  return true;
}

void FileRecorder::Node(const std::string& path) {
  FileRecord* node = Presence(path) ? Find(path) : nullptr;
  const absl::StatusOr<FileInfo> info = files_.Stat(path);
  if (node == nullptr || !info.ok()) return;
  node->mode = info->mode;
  node->owner = info->owner;
  node->group = info->group;
  const absl::Status access = files_.CheckAccess(path);
  if (!IsNotRecorded(access)) node->access_error = OsErrorName(access);
}

FileRecord* FileRecorder::Find(const std::string& path) {
  const std::optional<std::string> real = Resolve(path);
  const auto found = real ? records_.find(*real) : records_.end();
  return found == records_.end() ? nullptr : &found->second;
}

}  // namespace gputwin
