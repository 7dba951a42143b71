#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <climits>
#include <cstddef>
#include <cstring>

#include "src/host/posix/descriptor.h"
#include "src/host/posix/seams.h"

namespace gputwin::posix {

absl::StatusOr<std::string> Files::Read(const std::string& path) const {
  // O_NONBLOCK keeps a named pipe from hanging the open.
  const Descriptor file(
      open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file.is_open()) return LastError();
  return ReadAll(file.get(), kMaxFileSize, path.starts_with("/sys/"));
}

absl::StatusOr<std::vector<std::string>> Files::List(
    const std::string& path) const {
  // opendir would add a system call and 32 KiB of heap.
  const Descriptor folder(
      open(path.c_str(), O_RDONLY | O_CLOEXEC | O_DIRECTORY));
  if (!folder.is_open()) return LastError();
  std::vector<std::string> names;
  alignas(dirent64) char entries[4096];
  while (true) {
    const auto size =
        syscall(SYS_getdents64, folder.get(), entries, sizeof entries);
    if (size < 0) return LastError();
    if (size == 0) return names;
    for (const char* next = entries; next < entries + size;) {
      uint16_t length = 0;
      std::memcpy(&length, next + offsetof(dirent64, d_reclen), sizeof length);
      const std::string_view name = next + offsetof(dirent64, d_name);
      if (name != "." && name != "..") names.emplace_back(name);
      next += length;
    }
  }
}

absl::StatusOr<std::string> Files::ReadLink(const std::string& path) const {
  char target[PATH_MAX];
  const ssize_t size = readlink(path.c_str(), target, sizeof target);
  if (size < 0) return LastError();
  return std::string(target, size);
}

absl::StatusOr<FileInfo> Files::Stat(const std::string& path) const {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return LastError();
  FileInfo info{FileInfo::Kind::kOther, status.st_mode & 07777, status.st_uid,
                status.st_gid};
  if (S_ISREG(status.st_mode)) info.kind = FileInfo::Kind::kFile;
  if (S_ISDIR(status.st_mode)) info.kind = FileInfo::Kind::kDirectory;
  if (S_ISCHR(status.st_mode)) info.kind = FileInfo::Kind::kDevice;
  return info;
}

absl::Status Files::CheckAccess(const std::string& path) const {
  return access(path.c_str(), R_OK | W_OK) == 0 ? absl::OkStatus()
                                                : LastError();
}

absl::Status Files::CheckOpen(const std::string& path) const {
  const Descriptor node(
      open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  return node.is_open() ? absl::OkStatus() : LastError();
}

}  // namespace gputwin::posix
