// Finds libraries where ld.so would, without loading them.

#include "src/host/posix/library_search.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <set>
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
using Paths = std::vector<std::string>;

constexpr std::string_view kHwcapsFolder = "/glibc-hwcaps/";

constexpr std::string_view kDefaultFolders[] = {
#ifdef __aarch64__
    "/usr/lib/aarch64-linux-gnu",
#else
    "/usr/lib/x86_64-linux-gnu",
#endif
    "/usr/lib64", "/usr/lib", "/usr/lib/wsl/lib"};

bool IsDll(std::string_view name) { return name.ends_with(".dll"); }

// Where ld.so looks for a folder's libraries: in its glibc-hwcaps levels, best
// first, and then in the folder itself.
Paths WithHwcaps(std::span<const std::string_view> folders) {
  Paths places;
  for (const std::string_view folder : folders) {
    if (const std::string levels = Cat(folder, kHwcapsFolder);
        access(levels.c_str(), F_OK) == 0) {
      for (const std::string_view level : SupportedHwcaps())
        places.push_back(Cat(levels, level));
    }
    places.emplace_back(folder);
  }
  return places;
}

// Collects the files that exist.
class Candidates {
 public:
  void AddFolder(std::string_view folder, const Names& names) {
    if (!names.empty()) AddPlaces(WithHwcaps({&folder, 1}), names);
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
    // Examined once for the process, as the system's loader does.
    static const Paths default_places = WithHwcaps(kDefaultFolders);
    AddPlaces(default_places, names);
  }

  bool empty() const { return every_path_.empty(); }
  const Paths& every_path() const { return every_path_; }
  // Each file once, however many paths it has.
  const Paths& distinct() const { return distinct_; }

 private:
  void AddPlaces(const Paths& places, const Names& names) {
    for (const std::string& place : places) {
      for (const std::string_view name : names) AddFile(Cat(place, "/", name));
    }
  }

  void AddFile(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return;
    every_path_.push_back(path);
    if (seen_.emplace(status.st_dev, status.st_ino).second)
      distinct_.push_back(path);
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

  std::set<std::pair<dev_t, ino_t>> seen_;
  Paths every_path_;
  Paths distinct_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> Loader::Find(
    std::span<const std::string_view> names, bool part_of_rocm) const {
  // Programs ask for a name with a version. The bare one is for linking, and
  // may be a stub, so it counts only where there is no other.
  Names versioned;
  Names bare;
  for (const std::string_view name : names) {
    if (!IsDll(name))
      (name.ends_with(".so") ? bare : versioned).push_back(name);
  }
  Candidates candidates;
  candidates.AddLoaderPlaces(versioned);
  if (candidates.empty()) candidates.AddLoaderPlaces(bare);
  if (!part_of_rocm) return candidates.distinct();
  const std::vector<std::string> folders = RocmFolders();
  for (const std::string& folder : folders)
    candidates.AddFolder(folder, versioned);
  for (const std::string& folder : folders) {
    if (candidates.empty()) candidates.AddFolder(folder, bare);
  }
  return candidates.distinct();
}

Paths EveryPathOfLibrary(std::span<const std::string_view> names,
                         bool part_of_rocm) {
  Names all(names.begin(), names.end());
  std::erase_if(all, IsDll);
  Candidates candidates;
  candidates.AddLoaderPlaces(all);
  for (const std::string& folder : part_of_rocm ? RocmFolders() : Paths())
    candidates.AddFolder(folder, all);
  return candidates.every_path();
}

}  // namespace gputwin::posix
