#include "src/check/binary_files.h"

#include <algorithm>

#include "src/base/printable.h"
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

// $ORIGIN is the folder of the file itself, not of a link to it.
std::string RealFolder(std::string path) {
  for (int links = 0; links < 40; ++links) {
    const absl::StatusOr<std::string> target = LocalFiles().ReadLink(path);
    if (!target.ok()) break;
    path = target->starts_with('/') || !Contains(path, "/")
               ? *target
               : Cat(DirName(path), "/", *target);
  }
  return Contains(path, "/") ? std::string(DirName(path)) : ".";
}

ScannedFile Scanned(const std::string& path, std::optional<std::string> member,
                    absl::StatusOr<Units> units) {
  Binary binary{Printable(member ? Cat(path, "(", *member, ")") : path)};
  if (units.ok()) binary.units = std::move(*units);
  if (!member) {
    binary.folder = RealFolder(path);
    binary.files = &LocalFiles();
  }
  return {path, std::move(member), units.status(), std::move(binary)};
}

void ScanBytes(const FoundFile& file, std::string_view bytes, bool is_on_disk,
               absl::FunctionRef<void(ScannedFile)> visit) {
  if (!IsWheel(bytes)) {
    if (file.is_from_folder && !IsBinary(bytes.substr(0, kHeadSize))) return;
    ScannedFile scanned = Scanned(file.path, {}, ScanBinary(bytes));
    if (is_on_disk) {
      scanned.binary.dependencies =
          ReadDependencies(bytes).value_or(Dependencies());
    }
    return visit(std::move(scanned));
  }
  bool has_binaries = false;
  const absl::Status status = ScanWheel(
      bytes, [&](const std::string& name, absl::StatusOr<Units> units) {
        has_binaries = true;
        visit(Scanned(file.path, name, std::move(units)));
      });
  if (!status.ok()) {
    visit(Scanned(file.path, {}, status));
  } else if (!has_binaries) {
    visit(Scanned(file.path, {}, Units()));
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
                  absl::FunctionRef<void(ScannedFile)> visit) {
  const auto fail = [&](const absl::Status& status) {
    visit(Scanned(file.path, {}, status));
  };
  if (!file.status.ok()) return fail(file.status);
  if (file.path == "-" ||
      (!file.is_from_folder &&
       Is(LocalFiles().Stat(file.path), FileInfo::Kind::kOther))) {
    const absl::StatusOr<std::string> bytes =
        ReadLocalFile(file.path, kLargestPipe);
    return bytes.ok() ? ScanBytes(file, *bytes, /*is_on_disk=*/false, visit)
                      : fail(bytes.status());
  }
  const absl::StatusOr<std::unique_ptr<MappedFile>> mapped = MapFile(file.path);
  return mapped.ok()
             ? ScanBytes(file, (*mapped)->bytes(), /*is_on_disk=*/true, visit)
             : fail(mapped.status());
}

}  // namespace gputwin
