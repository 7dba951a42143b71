// Writes a file that the user names, and harms nothing that the name leads
// through.

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

#include "src/base/text.h"
#include "src/host/errors.h"
#include "src/host/local_files.h"
#include "src/host/posix/descriptor.h"

namespace gputwin {
namespace {

using posix::Descriptor;
using posix::LastError;

// With a slash at its end.
std::string FolderOf(const std::string& path) {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

bool IsInProc(const std::string& path) {
  struct statfs system{};
  return statfs(FolderOf(path).c_str(), &system) == 0 &&
         system.f_type == PROC_SUPER_MAGIC;
}

// Where the links at the end of `path` lead, whether or not a file is there.
// It stops in /proc, whose links stand for open files and not for paths.
absl::StatusOr<std::string> FollowLinks(std::string path) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; links < kMaxLinks; ++links) {
    const absl::StatusOr<std::string> target = LocalFiles().ReadLink(path);
    if (!target.ok() || IsInProc(path)) return path;
    path = target->starts_with('/') ? *target : FolderOf(path) + *target;
  }
  return OsError("ELOOP");
}

// The N of a path that is /proc/self/fd/N under any of its names.
std::optional<int> OwnDescriptor(const std::string& path) {
  const std::optional<uint64_t> number = ParseNumber(BaseName(path));
  char folder[PATH_MAX];
  char own[PATH_MAX];
  if (!number || *number > INT_MAX ||
      realpath(FolderOf(path).c_str(), folder) == nullptr ||
      realpath("/proc/self/fd", own) == nullptr ||
      std::string_view(folder) != own) {
    return std::nullopt;
  }
  return static_cast<int>(*number);
}

absl::Status WriteAndSync(const Descriptor& file, std::string_view bytes) {
  if (!file.is_open()) return LastError();
  absl::Status status = posix::WriteAll(file.get(), bytes);
  if (status.ok() && fsync(file.get()) != 0 && errno != EINVAL)
    return LastError();
  return status;
}

// Gives a new file the owner and mode of the one that it replaces, as far as
// this user may.
absl::Status Fill(const Descriptor& file, std::string_view bytes,
                  const struct stat* old) {
  if (file.is_open() && old != nullptr) {
    [[maybe_unused]] const bool has_group =
        fchown(file.get(), old->st_uid, old->st_gid) == 0 ||
        fchown(file.get(), -1, old->st_gid) == 0;
    fchmod(file.get(), old->st_mode & 0777);
  }
  return WriteAndSync(file, bytes);
}

// Writes a file that gets its name only once it is whole, so that not even a
// kill leaves a part behind. Where the file system cannot do that, it writes
// under the name directly.
absl::Status WriteNewFile(const std::string& path, std::string_view bytes,
                          const struct stat* old) {
  constexpr int kFlags = O_WRONLY | O_CLOEXEC;
  const mode_t mode = old == nullptr ? 0666 : 0600;
  const Descriptor unnamed(
      open(FolderOf(path).c_str(), kFlags | O_TMPFILE, mode));
  if (unnamed.is_open()) {
    if (absl::Status status = Fill(unnamed, bytes, old); !status.ok())
      return status;
    const std::string self = Cat("/proc/self/fd/", unnamed.get());
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(),
               AT_SYMLINK_FOLLOW) == 0) {
      return absl::OkStatus();
    }
  }
  return Fill(Descriptor(open(path.c_str(), kFlags | O_CREAT | O_EXCL, mode)),
              bytes, old);
}

absl::Status Replace(const std::string& path, std::string_view bytes,
                     const struct stat* old) {
  // Renaming needs no right to the file itself.
  if (old != nullptr && access(path.c_str(), W_OK) != 0) return LastError();
  const std::string temporary = Cat(path, ".", getpid(), ".part");
  absl::Status written = WriteNewFile(temporary, bytes, old);
  if (written.ok() && rename(temporary.c_str(), path.c_str()) != 0)
    written = LastError();
  if (!written.ok()) unlink(temporary.c_str());
  return written;
}

}  // namespace

bool NamesOpenFile(const std::string& path) {
  const absl::StatusOr<std::string> place = FollowLinks(path);
  return place.ok() && IsInProc(*place);
}

absl::Status WriteFileAtomically(const std::string& path,
                                 std::string_view bytes) {
  // The kernel goes first, as it may refuse another user's link in /tmp.
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return LastError();
  const absl::StatusOr<std::string> place = FollowLinks(path);
  if (!place.ok()) return place.status();
  if (const std::optional<int> descriptor = OwnDescriptor(*place))
    return posix::WriteAll(*descriptor, bytes);
  if (IsInProc(*place) || (exists && !S_ISREG(old.st_mode))) {
    return WriteAndSync(
        Descriptor(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)), bytes);
  }
  return Replace(*place, bytes, exists ? &old : nullptr);
}

}  // namespace gputwin
