// Stands in for a mount namespace: leads the C library's functions from the
// simulated paths to the folder that holds their files.

#include <dlfcn.h>
#include <sys/stat.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "fakes/shared/dispatch.h"
#include "fakes/shared/protocol.h"

namespace gputwin::fake {
namespace {

using Path = std::array<char, PATH_MAX>;

// Copies, since a program may clear its environment. Nothing here allocates,
// because an allocator may open files.
Path root;
std::array<char, 4 * sizeof(Path)> redirected;

[[gnu::constructor]] void ReadVariables() {
  const char* home = getenv(kHomeVariable);
  const char* paths = getenv(kRedirectVariable);
  if (home == nullptr || paths == nullptr) return;
  const size_t size = std::string_view(home).copy(root.data(), PATH_MAX / 2);
  std::string_view(kRootFolder).copy(&root[size], sizeof kRootFolder);
  std::string_view(paths).copy(redirected.data(), redirected.size() - 1);
}

bool IsSimulated(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  if (IsKernelPlace(path) || std::ranges::count(kMergedFolders, path) > 0)
    return true;
  for (std::string_view rest = redirected.data(); !rest.empty();) {
    const size_t size = std::min(rest.find(':'), rest.size());
    if (size > 0 && IsAtOrBelow(path, rest.substr(0, size))) return true;
    rest.remove_prefix(std::min(size + 1, rest.size()));
  }
  return false;
}

// Gives `path` itself, or its place in the simulated tree, written to `buffer`.
const char* Redirect(const char* path, Path& buffer) {
  const std::string_view top = root.data();
  if (path == nullptr || *path != '/' || top.empty()) return path;
  size_t size = top.copy(buffer.data(), top.size());
  for (const char* next = path; *next != '\0'; ++next) {
    if (size + 1 == buffer.size()) return path;
    if (strncmp(next, "/./", 3) == 0) {
      ++next;
    } else if (*next != '/' || next[1] != '/') {
      buffer[size++] = *next;
    }
  }
  buffer[size] = '\0';
  return IsSimulated(&buffer[top.size()]) ? buffer.data() : path;
}

void* Next(const char* name) {
  if (void* function = dlsym(RTLD_NEXT, name)) return function;
  // Since glibc 2.33, __xstat and its kin have no default version.
#ifdef __aarch64__
  return dlvsym(RTLD_NEXT, name, "GLIBC_2.17");
#else
  void* function = dlvsym(RTLD_NEXT, name, "GLIBC_2.2.5");
  return function != nullptr ? function : dlvsym(RTLD_NEXT, name, "GLIBC_2.4");
#endif
}

using Words = std::array<Word, 5>;

// `paths` are the positions of one or two arguments.
Word Forward(void* next, std::initializer_list<size_t> paths, Words words) {
  Path buffers[2];
  Path* buffer = buffers;
  for (const size_t at : paths) {
    words[at] = reinterpret_cast<Word>(
        Redirect(reinterpret_cast<const char*>(words[at]), *buffer++));
  }
  return reinterpret_cast<Word (*)(Word, ...)>(next)(
      words[0], words[1], words[2], words[3], words[4]);
}

// A resolved path is given as the program would know it.
Word WithoutRoot(Word result, const Words&) {
  char* path = reinterpret_cast<char*>(result);
  const std::string_view top = root.data();
  if (path == nullptr || top.empty() || !IsAtOrBelow(path, top)) return result;
  const std::string_view rest = path + top.size();
  std::copy_n(rest.data(), rest.size() + 1, path);
  return result;
}

Word Unchanged(Word result, const Words&) { return result; }

// Only root can make a device node, so an empty file may stand for one.
template <typename Mode>
void ShowAsDevice(Word path, Mode& mode) {
  const auto* text = reinterpret_cast<const char*>(path);
  if (text != nullptr && root.front() != '\0' && S_ISREG(mode) &&
      IsAtOrBelow(text, "/dev") && IsKernelPlace(text)) {
    mode = (mode & ~S_IFMT) | S_IFCHR;
  }
}

// In each form of stat, the result follows the path.
template <size_t kPath>
Word AfterStat(Word result, const Words& words) {
  if (static_cast<int>(result) == 0) {
    ShowAsDevice(words[kPath],
                 reinterpret_cast<struct stat*>(words[kPath + 1])->st_mode);
  }
  return result;
}

Word AfterStatx(Word result, const Words& words) {
  if (static_cast<int>(result) == 0)
    ShowAsDevice(words[1], reinterpret_cast<struct statx*>(words[4])->stx_mode);
  return result;
}

}  // namespace

extern "C" void gputwin_stop_redirecting() { root.front() = '\0'; }

// The label gives the function its name without clashing with libc's headers.
#define GPUTWIN_WRAP_THEN(name, finish, ...)                              \
  Word Wrapped_##name(Word a, Word b, Word c, Word d, Word e) asm(#name); \
  Word Wrapped_##name(Word a, Word b, Word c, Word d, Word e) {           \
    static void* next = nullptr;                                          \
    if (next == nullptr) next = Next(#name);                              \
    const Words words = {a, b, c, d, e};                                  \
    return finish(Forward(next, {__VA_ARGS__}, words), words);            \
  }
#define GPUTWIN_WRAP(name, ...) GPUTWIN_WRAP_THEN(name, Unchanged, __VA_ARGS__)
#define GPUTWIN_WRAP_WITH_64(name, path) \
  GPUTWIN_WRAP(name, path) GPUTWIN_WRAP(name##64, path)
#define GPUTWIN_WRAP_STAT(name, path)            \
  GPUTWIN_WRAP_THEN(name, AfterStat<path>, path) \
  GPUTWIN_WRAP_THEN(name##64, AfterStat<path>, path)

// clang-format off
GPUTWIN_WRAP_WITH_64(open, 0)     GPUTWIN_WRAP_WITH_64(openat, 1)
GPUTWIN_WRAP(__open_2, 0)         GPUTWIN_WRAP(__openat_2, 1)
GPUTWIN_WRAP(__open64_2, 0)       GPUTWIN_WRAP(__openat64_2, 1)
GPUTWIN_WRAP_WITH_64(fopen, 0)    GPUTWIN_WRAP_WITH_64(freopen, 0)
GPUTWIN_WRAP(opendir, 0)          GPUTWIN_WRAP_WITH_64(scandir, 0)
GPUTWIN_WRAP_STAT(stat, 0)        GPUTWIN_WRAP_STAT(lstat, 0)
GPUTWIN_WRAP_STAT(__xstat, 1)     GPUTWIN_WRAP_STAT(__lxstat, 1)
GPUTWIN_WRAP_STAT(fstatat, 1)     GPUTWIN_WRAP_STAT(__fxstatat, 2)
GPUTWIN_WRAP(access, 0)           GPUTWIN_WRAP(faccessat, 1)
GPUTWIN_WRAP(eaccess, 0)          GPUTWIN_WRAP(euidaccess, 0)
GPUTWIN_WRAP(readlink, 0)         GPUTWIN_WRAP(readlinkat, 1)
GPUTWIN_WRAP(__readlink_chk, 0)   GPUTWIN_WRAP(chdir, 0)
GPUTWIN_WRAP(getxattr, 0)         GPUTWIN_WRAP(lgetxattr, 0)
GPUTWIN_WRAP(listxattr, 0)        GPUTWIN_WRAP(llistxattr, 0)
GPUTWIN_WRAP_THEN(statx, AfterStatx, 1)
GPUTWIN_WRAP_THEN(realpath, WithoutRoot, 0)
GPUTWIN_WRAP_THEN(__realpath_chk, WithoutRoot, 0)
GPUTWIN_WRAP_THEN(canonicalize_file_name, WithoutRoot, 0)

// Without these, a change would reach the real file of the same name.
GPUTWIN_WRAP_WITH_64(creat, 0)    GPUTWIN_WRAP_WITH_64(truncate, 0)
GPUTWIN_WRAP(chmod, 0)            GPUTWIN_WRAP(lchmod, 0)       GPUTWIN_WRAP(fchmodat, 1)
GPUTWIN_WRAP(chown, 0)            GPUTWIN_WRAP(lchown, 0)       GPUTWIN_WRAP(fchownat, 1)
GPUTWIN_WRAP(utime, 0)            GPUTWIN_WRAP(utimes, 0)       GPUTWIN_WRAP(lutimes, 0)
GPUTWIN_WRAP(utimensat, 1)        GPUTWIN_WRAP(futimesat, 1)
GPUTWIN_WRAP(setxattr, 0)         GPUTWIN_WRAP(lsetxattr, 0)
GPUTWIN_WRAP(removexattr, 0)      GPUTWIN_WRAP(lremovexattr, 0)
GPUTWIN_WRAP(unlink, 0)           GPUTWIN_WRAP(unlinkat, 1)
GPUTWIN_WRAP(remove, 0)           GPUTWIN_WRAP(rmdir, 0)
GPUTWIN_WRAP(mkdir, 0)            GPUTWIN_WRAP(mkdirat, 1)
GPUTWIN_WRAP(mkfifo, 0)           GPUTWIN_WRAP(mkfifoat, 1)
GPUTWIN_WRAP(mknod, 0)            GPUTWIN_WRAP(mknodat, 1)
GPUTWIN_WRAP(__xmknod, 1)         GPUTWIN_WRAP(__xmknodat, 2)
GPUTWIN_WRAP(symlink, 1)          GPUTWIN_WRAP(symlinkat, 2)
GPUTWIN_WRAP(link, 0, 1)          GPUTWIN_WRAP(linkat, 1, 3)
GPUTWIN_WRAP(rename, 0, 1)        GPUTWIN_WRAP(renameat, 1, 3)  GPUTWIN_WRAP(renameat2, 1, 3)
// clang-format on

}  // namespace gputwin::fake
