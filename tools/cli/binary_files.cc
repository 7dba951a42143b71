#include "tools/cli/binary_files.h"

#include <algorithm>

#include "src/base/text.h"
#include "src/host/local_files.h"
#include "src/image/scan.h"
#include "src/image/wheel.h"

namespace gputwin {
namespace {

constexpr size_t kLargestPipe = size_t{2} << 30;
constexpr size_t kHeadSize = 1 << 16;

bool Is(const absl::StatusOr<FileInfo>& info, FileInfo::Kind kind) {
  return info.ok() && info->kind == kind;
}

// Whether a link that is `depth` folders below the top leads out of it.
bool LeadsOutside(std::string_view target, int depth) {
  if (target.starts_with('/')) return true;
  for (const std::string_view name : Split(target, "/")) {
    if (name != ".") depth += name == ".." ? -1 : 1;
    if (depth < 0) return true;
  }
  return false;
}

void Walk(const std::string& folder, int depth, std::vector<FoundFile>& found) {
  absl::StatusOr<std::vector<std::string>> names = LocalFiles().List(folder);
  if (!names.ok()) {
    found.push_back({folder, true, names.status()});
    return;
  }
  std::ranges::sort(*names);
  for (const std::string& name : *names) {
    const std::string path =
        Cat(folder, folder.ends_with('/') ? "" : "/", name);
    const absl::StatusOr<FileInfo> info = LocalFiles().Stat(path);
    if (const absl::StatusOr<std::string> link = LocalFiles().ReadLink(path);
        link.ok()) {
      if (Is(info, FileInfo::Kind::kFile) && LeadsOutside(*link, depth))
        found.push_back({path, true});
    } else if (Is(info, FileInfo::Kind::kDirectory)) {
      Walk(path, depth + 1, found);
    } else if (!info.ok() || Is(info, FileInfo::Kind::kFile)) {
      found.push_back({path, true, info.status()});
    }
  }
}

void ScanBytes(const FoundFile& file, std::string_view bytes,
               absl::FunctionRef<void(CheckedFile)> visit) {
  if (!IsWheel(bytes)) {
    if (!file.is_from_folder || IsBinary(bytes.substr(0, kHeadSize)))
      visit({.path = file.path, .units = ScanBinary(bytes)});
    return;
  }
  bool has_binaries = false;
  const absl::Status status = ScanWheel(
      bytes, [&](const std::string& name, absl::StatusOr<Units> units) {
        has_binaries = true;
        visit({file.path, name, std::move(units)});
      });
  if (!status.ok()) {
    visit({.path = file.path, .units = status});
  } else if (!has_binaries) {
    visit({.path = file.path, .units = Units()});
  }
}

}  // namespace

std::vector<FoundFile> FindFiles(std::span<const std::string> paths) {
  std::vector<FoundFile> found;
  for (const std::string& path : paths) {
    if (path != "-" &&
        Is(LocalFiles().Stat(path), FileInfo::Kind::kDirectory)) {
      Walk(path, 0, found);
    } else {
      found.push_back({path});
    }
  }
  return found;
}

void ReadBinaries(const FoundFile& file,
                  absl::FunctionRef<void(CheckedFile)> visit) {
  const auto fail = [&](const absl::Status& status) {
    visit({.path = file.path, .units = status});
  };
  if (!file.status.ok()) return fail(file.status);
  if (file.path == "-" ||
      (!file.is_from_folder &&
       Is(LocalFiles().Stat(file.path), FileInfo::Kind::kOther))) {
    const absl::StatusOr<std::string> bytes =
        ReadLocalFile(file.path, kLargestPipe);
    return bytes.ok() ? ScanBytes(file, *bytes, visit) : fail(bytes.status());
  }
  const absl::StatusOr<std::unique_ptr<MappedFile>> mapped = MapFile(file.path);
  return mapped.ok() ? ScanBytes(file, (*mapped)->bytes(), visit)
                     : fail(mapped.status());
}

}  // namespace gputwin
