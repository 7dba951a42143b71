// Stands in for a mount namespace: leads the C library's functions from the
// simulated paths to the folder that holds their files.

#include <dlfcn.h>

#include <array>
#include <climits>
#include <cstdlib>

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
    if (*next != '/' || next[1] != '/') buffer[size++] = *next;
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

Word Forward(void* next, size_t path_index, std::array<Word, 5> words) {
  Path buffer;
  words[path_index] = reinterpret_cast<Word>(
      Redirect(reinterpret_cast<const char*>(words[path_index]), buffer));
  return reinterpret_cast<Word (*)(Word, ...)>(next)(
      words[0], words[1], words[2], words[3], words[4]);
}

// A resolved path is given as the program would know it.
Word WithoutRoot(Word result) {
  char* path = reinterpret_cast<char*>(result);
  const std::string_view top = root.data();
  if (path == nullptr || top.empty() || !IsAtOrBelow(path, top)) return result;
  const std::string_view rest = path + top.size();
  std::copy_n(rest.data(), rest.size() + 1, path);
  return result;
}

Word Unchanged(Word result) { return result; }

}  // namespace

extern "C" void gputwin_stop_redirecting() { root.front() = '\0'; }

// The label gives the function its name without clashing with libc's headers.
#define GPUTWIN_WRAP_THEN(name, path_index, finish)                       \
  Word Wrapped_##name(Word a, Word b, Word c, Word d, Word e) asm(#name); \
  Word Wrapped_##name(Word a, Word b, Word c, Word d, Word e) {           \
    static void* next = nullptr;                                          \
    if (next == nullptr) next = Next(#name);                              \
    return finish(Forward(next, path_index, {a, b, c, d, e}));            \
  }
#define GPUTWIN_WRAP(name, path_index) \
  GPUTWIN_WRAP_THEN(name, path_index, Unchanged)
#define GPUTWIN_WRAP_WITH_64(name, path_index) \
  GPUTWIN_WRAP(name, path_index) GPUTWIN_WRAP(name##64, path_index)

// clang-format off
GPUTWIN_WRAP_WITH_64(open, 0)     GPUTWIN_WRAP_WITH_64(openat, 1)
GPUTWIN_WRAP(__open_2, 0)         GPUTWIN_WRAP(__openat_2, 1)
GPUTWIN_WRAP(__open64_2, 0)       GPUTWIN_WRAP(__openat64_2, 1)
GPUTWIN_WRAP_WITH_64(fopen, 0)    GPUTWIN_WRAP_WITH_64(freopen, 0)
GPUTWIN_WRAP(opendir, 0)          GPUTWIN_WRAP_WITH_64(scandir, 0)
GPUTWIN_WRAP_WITH_64(stat, 0)     GPUTWIN_WRAP_WITH_64(lstat, 0)
GPUTWIN_WRAP_WITH_64(fstatat, 1)  GPUTWIN_WRAP(statx, 1)
GPUTWIN_WRAP_WITH_64(__xstat, 1)  GPUTWIN_WRAP_WITH_64(__lxstat, 1)
GPUTWIN_WRAP_WITH_64(__fxstatat, 2)
GPUTWIN_WRAP(access, 0)           GPUTWIN_WRAP(faccessat, 1)
GPUTWIN_WRAP(eaccess, 0)          GPUTWIN_WRAP(euidaccess, 0)
GPUTWIN_WRAP(readlink, 0)         GPUTWIN_WRAP(readlinkat, 1)
GPUTWIN_WRAP(__readlink_chk, 0)   GPUTWIN_WRAP(chdir, 0)
GPUTWIN_WRAP(getxattr, 0)         GPUTWIN_WRAP(lgetxattr, 0)
GPUTWIN_WRAP(listxattr, 0)        GPUTWIN_WRAP(llistxattr, 0)
GPUTWIN_WRAP_THEN(realpath, 0, WithoutRoot)
GPUTWIN_WRAP_THEN(__realpath_chk, 0, WithoutRoot)
GPUTWIN_WRAP_THEN(canonicalize_file_name, 0, WithoutRoot)
// clang-format on

}  // namespace gputwin::fake
