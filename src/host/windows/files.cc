#include <algorithm>

#include "src/host/errors.h"
#include "src/host/windows/seams.h"
#include "src/host/windows/win32.h"

namespace gputwin::windows {
namespace {

// REPARSE_DATA_BUFFER for a symbolic link, which only the driver kit declares.
struct SymbolicLink {
  ULONG tag;
  USHORT data_length;
  USHORT reserved;
  USHORT substitute_offset;
  USHORT substitute_length;
  USHORT print_offset;
  USHORT print_length;
  ULONG flags;
  wchar_t names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
};

}  // namespace

absl::StatusOr<std::string> Files::Read(const std::string& path) const {
  if (Hides(path)) return OsError("ENOENT");
  const absl::StatusOr<Handle> file = OpenToRead(path);
  if (!file.ok()) return file.status();
  return ReadAll(file->get(), kMaxFileSize);
}

absl::StatusOr<std::vector<std::string>> Files::List(
    const std::string& path) const {
  const absl::StatusOr<FileInfo> info = Stat(path);
  if (!info.ok()) return info.status();
  if (info->kind != FileInfo::Kind::kDirectory) return OsError("ENOTDIR");
  WIN32_FIND_DATAW entry{};
  HANDLE first = FindFirstFileW(NativePath(path + "/*").c_str(), &entry);
  if (first == INVALID_HANDLE_VALUE) return LastError();
  const std::unique_ptr<void, Releaser<FindClose>> search(first);
  std::vector<std::string> names;
  for (bool more = true; more; more = FindNextFileW(first, &entry) != 0) {
    std::string name = Narrow(entry.cFileName);
    if (name != "." && name != "..") names.push_back(std::move(name));
  }
  if (GetLastError() != ERROR_NO_MORE_FILES) return LastError();
  return names;
}

absl::StatusOr<std::string> Files::ReadLink(const std::string& path) const {
  if (Hides(path)) return OsError("ENOENT");
  const Handle file = OpenExisting(path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
  if (!file) return LastError();
  SymbolicLink link{};
  DWORD size = 0;
  if (!DeviceIoControl(file.get(), FSCTL_GET_REPARSE_POINT, nullptr, 0, &link,
                       sizeof link, &size, nullptr) ||
      link.tag != IO_REPARSE_TAG_SYMLINK ||
      size_t{link.print_offset} + link.print_length > sizeof link.names) {
    return OsError("EINVAL");
  }
  // Both are in bytes, and a character has two.
  std::string target = Narrow(
      {link.names + link.print_offset / 2, link.print_length / size_t{2}});
  std::ranges::replace(target, '\\', '/');
  return target;
}

absl::StatusOr<FileInfo> Files::Stat(const std::string& path) const {
  if (Hides(path)) return OsError("ENOENT");
  const Handle file = OpenExisting(path, FILE_READ_ATTRIBUTES);
  if (!file) return LastError();
  if (GetFileType(file.get()) != FILE_TYPE_DISK)
    return FileInfo{FileInfo::Kind::kOther};
  BY_HANDLE_FILE_INFORMATION info{};
  if (!GetFileInformationByHandle(file.get(), &info)) return LastError();
  return FileInfo{(info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0
                      ? FileInfo::Kind::kDirectory
                      : FileInfo::Kind::kFile};
}

// Only opening a file tells whether its access list allows that.
absl::Status Files::CheckAccess(const std::string& path) const {
  return CheckOpen(path);
}

absl::Status Files::CheckOpen(const std::string& path) const {
  if (Hides(path)) return OsError("ENOENT");
  return OpenExisting(path, GENERIC_READ | GENERIC_WRITE) ? absl::OkStatus()
                                                          : LastError();
}

}  // namespace gputwin::windows
