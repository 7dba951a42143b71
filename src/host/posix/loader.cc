#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <utility>

#include "src/host/gpu_words.h"
#include "src/host/local_files.h"
#include "src/host/posix/loader_cache.h"
#include "src/host/posix/seams.h"
#include "src/host/text.h"
#include "src/host/version.h"

namespace gputwin::posix {
namespace {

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
  explicit Candidates(std::span<const std::string_view> names)
      : names_(names) {}

  void AddFile(std::string path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return;
    const std::pair identity(status.st_dev, status.st_ino);
    if (std::ranges::count(seen_, identity) > 0) return;
    seen_.push_back(identity);
    paths_.push_back(std::move(path));
  }

  void AddFolder(std::string_view folder) {
    for (const std::string_view name : names_) {
      if (!name.ends_with(".dll")) AddFile(Cat(folder, "/", name));
    }
  }

  std::vector<std::string> Take() { return std::move(paths_); }

 private:
  std::span<const std::string_view> names_;
  std::vector<std::pair<dev_t, ino_t>> seen_;
  std::vector<std::string> paths_;
};

std::string_view Variable(const char* name) {
  const char* value = getenv(name);
  return value == nullptr ? "" : value;
}

// The installs that the user names, then /opt/rocm, then the newest others.
std::vector<std::string> RocmInstalls() {
  std::vector<std::string> installs;
  for (const char* variable : {"ROCM_PATH", "HIP_PATH"}) {
    if (!Variable(variable).empty()) installs.emplace_back(Variable(variable));
  }
  std::vector<std::string> names =
      Files().List("/opt").value_or(std::vector<std::string>());
  std::erase_if(
      names, [](const std::string& name) { return !name.starts_with("rocm"); });
  std::ranges::sort(names, std::greater(), [](const std::string& name) {
    return std::pair(name == "rocm", VersionIn(name));
  });
  for (const std::string& name : names) installs.push_back("/opt/" + name);
  return installs;
}

// Never unloaded: vendor libraries leave threads and exit handlers behind.
class LoadedLibrary final : public Library {
 public:
  explicit LoadedLibrary(void* handle) : handle_(handle) {}

  void* Symbol(const char* name) const override { return dlsym(handle_, name); }

  std::vector<std::string> MappedFiles() const override {
    std::vector<std::string> paths;
    dl_iterate_phdr(
        [](dl_phdr_info* info, size_t, void* found) {
          char real[PATH_MAX];
          if (IsGpuLibrary(info->dlpi_name) &&
              realpath(info->dlpi_name, real) != nullptr) {
            static_cast<std::vector<std::string>*>(found)->emplace_back(real);
          }
          return 0;
        },
        &paths);
    return paths;
  }

 private:
  void* handle_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> Loader::Find(
    std::span<const std::string_view> names, bool part_of_rocm) const {
  Candidates candidates(names);
  // An empty entry, which to glibc is the current folder, is passed over: a
  // compiler runs this tool inside source trees.
  for (const std::string_view folder : Split(Variable("LD_LIBRARY_PATH"), ":;"))
    candidates.AddFolder(folder);
  // Mapped once for the process, as the system's loader has it.
  static const MappedFile* const cache =
      MapFile("/etc/ld.so.cache").value_or(nullptr).release();
  if (cache != nullptr) {
    for (std::string& path : FindInLoaderCache(cache->bytes(), names))
      candidates.AddFile(std::move(path));
  }
  for (const std::string_view folder : kDefaultFolders)
    candidates.AddFolder(folder);
  if (part_of_rocm) {
    for (const std::string& install : RocmInstalls()) {
      candidates.AddFolder(install + "/lib");
      candidates.AddFolder(install + "/lib64");
    }
  }
  return candidates.Take();
}

absl::StatusOr<std::unique_ptr<Library>> Loader::Open(
    const std::string& path) const {
  void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) return absl::FailedPreconditionError(dlerror());
  return std::make_unique<LoadedLibrary>(handle);
}

}  // namespace gputwin::posix
