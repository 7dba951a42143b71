// Finds libraries where ld.so would, without loading them.

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_split.h"
#include "src/base/text.h"
#include "src/host/absl_text.h"
#include "src/host/local_files.h"
#include "src/host/posix/hwcaps.h"
#include "src/host/posix/loader_cache.h"
#include "src/host/posix/rocm_folders.h"
#include "src/host/posix/seams.h"

namespace gputwin::posix {
namespace {

using Names = std::vector<std::string_view>;

constexpr std::string_view kHwcapsFolder = "/glibc-hwcaps/";

constexpr std::string_view kDefaultFolders[] = {
#ifdef __aarch64__
    "/usr/lib/aarch64-linux-gnu",
#else
    "/usr/lib/x86_64-linux-gnu",
#endif
    "/usr/lib64", "/usr/lib", "/usr/lib/wsl/lib"};

// Collects existing files, each once however many names it has.
class Candidates {
 public:
  void AddFolder(std::string_view folder, const Names& names) {
    if (names.empty()) return;
    if (const std::string levels = Cat(folder, kHwcapsFolder);
        access(levels.c_str(), F_OK) == 0) {
      for (const std::string_view level : SupportedHwcaps()) {
        for (const std::string_view name : names)
          AddFile(Cat(levels, level, "/", name));
      }
    }
    for (const std::string_view name : names) AddFile(Cat(folder, "/", name));
  }

  void AddLoaderPlaces(const Names& names) {
    const char* variable = getenv("LD_LIBRARY_PATH");
    if (variable != nullptr && *variable != '\0') {
      for (const absl::string_view folder :
           absl::StrSplit(variable, absl::ByAnyChar(":;"))) {
        AddFolder(folder.empty() ? "." : Std(folder), names);
      }
    }
    AddCache(names);
    for (const std::string_view folder : kDefaultFolders)
      AddFolder(folder, names);
  }

  bool empty() const { return paths_.empty(); }
  std::vector<std::string> Take() { return std::move(paths_); }

 private:
  void AddFile(std::string path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return;
    const std::pair identity(status.st_dev, status.st_ino);
    if (std::ranges::count(seen_, identity) > 0) return;
    seen_.push_back(identity);
    paths_.push_back(std::move(path));
  }

  // The cache lists the builds for every processor, and the best that this one
  // supports wins.
  void AddCache(const Names& names) {
    // Mapped once for the process, as the system's loader has it.
    static const MappedFile* const cache =
        MapFile("/etc/ld.so.cache").value_or(nullptr).release();
    if (cache == nullptr) return;
    for (const std::string_view& name : names) {
      const std::vector<std::string> paths =
          FindInLoaderCache(cache->bytes(), {&name, 1});
      if (paths.empty()) continue;
      for (const std::string_view level : SupportedHwcaps()) {
        for (const std::string& path : paths) {
          if (DirName(path).ends_with(Cat(kHwcapsFolder, level))) AddFile(path);
        }
      }
      for (const std::string& path : paths) {
        if (!Contains(path, kHwcapsFolder)) AddFile(path);
      }
    }
  }

  std::vector<std::pair<dev_t, ino_t>> seen_;
  std::vector<std::string> paths_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> Loader::Find(
    std::span<const std::string_view> names, bool part_of_rocm) const {
  // Programs ask for a name with a version. The bare one is for linking, and
  // may be a stub, so it counts only where there is no other.
  Names versioned;
  Names bare;
  for (const std::string_view name : names) {
    if (!name.ends_with(".dll"))
      (name.ends_with(".so") ? bare : versioned).push_back(name);
  }
  Candidates candidates;
  candidates.AddLoaderPlaces(versioned);
  if (candidates.empty()) candidates.AddLoaderPlaces(bare);
  if (!part_of_rocm) return candidates.Take();
  const std::vector<std::string> folders = RocmFolders();
  for (const std::string& folder : folders)
    candidates.AddFolder(folder, versioned);
  for (const std::string& folder : folders) {
    if (candidates.empty()) candidates.AddFolder(folder, bare);
  }
  return candidates.Take();
}

}  // namespace gputwin::posix
