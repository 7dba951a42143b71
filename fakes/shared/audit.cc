// Given to the loader in LD_AUDIT. It puts the fake libcudart in the place of a
// program's own copy, and gives linkers the shared runtime for the static one.
//
// The loader calls it under its lock, with a C library of its own.

#include <link.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

#include "fakes/shared/audit_tls.h"
#include "fakes/shared/dispatch.h"
#include "fakes/shared/protocol.h"

namespace gputwin::fake {
namespace {

using Path = std::array<char, PATH_MAX>;

// A copy, since a program may overwrite its environment.
Path home;
// Whether the libraries that the program starts with are all loaded.
bool has_started = false;

template <typename... Parts>
char* Compose(Path& path, const Parts&... parts) {
  size_t size = 0;
  ((size += std::string_view(parts).copy(&path[size], path.size() - 1 - size)),
   ...);
  path[size] = '\0';
  return path.data();
}

std::string_view FileName(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path;
}

// "12" for libcudart.so.12.9.79, and for a wheel's libcudart-9335f6a2.so.12.
// Empty if there is no fake for that file.
std::string_view VersionOf(std::string_view path) {
  std::string_view name = FileName(path);
  const size_t suffix = name.find(".so.");
  if (!name.starts_with("libcudart") || suffix == name.npos) return "";
  name.remove_prefix(suffix + 4);
  name.remove_suffix(name.size() - std::min(name.find('.'), name.size()));
  return std::ranges::count(kCudaRuntimeVersions, name) > 0 ? name : "";
}

char* FakeOf(std::string_view version) {
  static Path fake;
  return Compose(fake, home.data(), kLibraryFolder, "/libcudart.so.", version);
}

// The copy that a program is about to open by its full path.
const char* copy_being_opened = nullptr;

// `path` is a file that the loader is about to try. Null skips it.
const char* Replace(const char* path, unsigned stage) {
  copy_being_opened = nullptr;
  if (!FileName(path).starts_with("libcudart") || strchr(path, '/') == nullptr)
    return path;
  // The fakes come last, so that the search first finds the program's own copy.
  if (IsAtOrBelow(path, home.data()))
    return stage == LA_SER_LIBPATH ? nullptr : path;
  static Path real;
  if (realpath(path, real.data()) == nullptr) {
    if (stage != LA_SER_DEFAULT) return path;
    Compose(real, home.data(), kLibraryFolder, "/", FileName(path));
    return real.data();
  }
  const std::string_view version = VersionOf(real.data());
  if (version.empty()) return path;
  if (stage == LA_SER_ORIG) copy_being_opened = real.data();
  return FakeOf(version);
}

bool IsLinker() {
  const std::string_view name = program_invocation_short_name;
  return name == "ld" || name == "lld" || name == "mold" ||
         name.starts_with("ld.") || name.ends_with("-ld") ||
         name.find("-ld.") != name.npos;
}

// The script for the static runtime of a toolkit, or else `path`. The shared
// runtime beside the archive tells its version.
const char* ScriptFor(const char* path, Path& buffer) {
  if (path == nullptr || FileName(path) != "libcudart_static.a" ||
      access(path, R_OK) != 0) {
    return path;
  }
  std::string_view folder = path;
  folder.remove_suffix(FileName(path).size());
  for (const std::string_view version : kCudaRuntimeVersions) {
    if (access(Compose(buffer, folder, "libcudart.so.", version), F_OK) != 0)
      continue;
    if (static bool said = false; !std::exchange(said, true)) {
      dprintf(STDERR_FILENO,
              "gputwin: note: linking libcudart.so.%.*s in place of the static "
              "CUDA runtime, which finds no simulated GPU. The program will "
              "need that library to start; --keep-cudart turns this off\n",
              static_cast<int>(version.size()), version.data());
    }
    return Compose(buffer, home.data(), kLinkerScript, version);
  }
  return path;
}

// Linkers open their inputs with these.
constexpr std::string_view kOpeners[] = {"open", "open64", "fopen", "fopen64"};
std::array<Word, std::size(kOpeners)> real_openers;

template <size_t kWhich>
Word Open(const char* path, Word flags, Word mode) {
  Path buffer;
  return reinterpret_cast<Word (*)(const char*, ...)>(real_openers[kWhich])(
      ScriptFor(path, buffer), flags, mode);
}
constexpr std::array kOwnOpeners = {Open<0>, Open<1>, Open<2>, Open<3>};

}  // namespace

// The names and signatures are those of rtld-audit(7).
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

unsigned la_version(unsigned version) {
  Compose(home, Home());
  return std::min<unsigned>(version, LAV_CURRENT);
}

char* la_objsearch(const char* path, uintptr_t*, unsigned stage) {
  return const_cast<char*>(Replace(path, stage));
}

void la_activity(uintptr_t*, unsigned activity) {
  if (activity == LA_ACT_CONSISTENT) has_started = true;
}

unsigned la_objopen(link_map* library, Lmid_t, uintptr_t*) {
  if (!has_started) MakeRoomForVariablesOf(*library);
  // A fake that was found by a search already has the path of the copy.
  if (const char* copy = std::exchange(copy_being_opened, nullptr);
      copy != nullptr && IsAtOrBelow(library->l_name, home.data())) {
    library->l_name = strdup(copy);
  }
  return IsLinker() ? LA_FLG_BINDFROM | LA_FLG_BINDTO : 0;
}

uintptr_t la_symbind64(Elf64_Sym* symbol, unsigned, uintptr_t*, uintptr_t*,
                       unsigned* flags, const char* name) {
  // That is how a preloaded library finds the function that it wraps.
  if ((*flags & LA_SYMB_DLSYM) != 0) return symbol->st_value;
  for (size_t i = 0; i < std::size(kOpeners); ++i) {
    if (name != kOpeners[i]) continue;
    real_openers[i] = symbol->st_value;
    return reinterpret_cast<Word>(kOwnOpeners[i]);
  }
  return symbol->st_value;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

}  // namespace gputwin::fake
