#include "src/host/windows/win32.h"

#include <cerrno>

#include "src/host/errors.h"

namespace gputwin::windows {

std::wstring Wide(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(),
                                  static_cast<int>(text.size()), wide.data(),
                                  static_cast<int>(wide.size())));
  return wide;
}

std::string Narrow(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  narrow.resize(WideCharToMultiByte(
      CP_UTF8, 0, text.data(), static_cast<int>(text.size()), narrow.data(),
      static_cast<int>(narrow.size()), nullptr, nullptr));
  return narrow;
}

std::wstring NativePath(const std::string& path) {
  std::wstring full = Filled([&](wchar_t* buffer, DWORD capacity) {
    return GetFullPathNameW(Wide(path).c_str(), capacity, buffer, nullptr);
  });
  if (full.size() < MAX_PATH || full.starts_with(LR"(\\?\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1)
                                    : LR"(\\?\)" + full;
}

std::wstring ModulePath(HMODULE module) {
  return Filled([module](wchar_t* buffer, DWORD capacity) {
    return GetModuleFileNameW(module, buffer, capacity);
  });
}

std::wstring SystemFolder() { return Filled(GetSystemDirectoryW); }

int LastErrorNumber() {
  switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
      return ENOENT;
    case ERROR_ACCESS_DENIED:
      return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return EEXIST;
    case ERROR_DIRECTORY:
      return ENOTDIR;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
      return EPIPE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
      return ENOMEM;
    case ERROR_WRITE_PROTECT:
      return EROFS;
    case ERROR_FILENAME_EXCED_RANGE:
      return ENAMETOOLONG;
    case ERROR_CANT_RESOLVE_FILENAME:
      return ELOOP;
    case ERROR_INVALID_HANDLE:
      return EBADF;
    case ERROR_INVALID_PARAMETER:
      return EINVAL;
    default:
      return EIO;
  }
}

absl::Status LastError() { return OsErrorFromNumber(LastErrorNumber()); }

Handle OpenExisting(const std::string& path, DWORD access, DWORD flags) {
  HANDLE file = CreateFileW(
      NativePath(path).c_str(), access,
      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
      OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr);
  return Handle(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

absl::StatusOr<Handle> OpenToRead(const std::string& path) {
  Handle file = OpenExisting(path, GENERIC_READ);
  if (!file) return LastError();
  BY_HANDLE_FILE_INFORMATION info{};
  if (GetFileInformationByHandle(file.get(), &info) &&
      (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    return OsError("EISDIR");
  }
  return file;
}

absl::StatusOr<std::string> ReadAll(HANDLE file, size_t limit) {
  LARGE_INTEGER size{};
  if (GetFileType(file) == FILE_TYPE_DISK && GetFileSizeEx(file, &size) &&
      static_cast<size_t>(size.QuadPart) > limit) {
    return OsError("EFBIG");
  }
  std::string bytes;
  char chunk[1 << 16];
  while (bytes.size() <= limit) {
    DWORD count = 0;
    // A pipe ends with this error.
    if (!ReadFile(file, chunk, sizeof chunk, &count, nullptr) &&
        GetLastError() != ERROR_BROKEN_PIPE) {
      return LastError();
    }
    if (count == 0) return bytes;
    bytes.append(chunk, count);
  }
  return OsError("EFBIG");
}

}  // namespace gputwin::windows
