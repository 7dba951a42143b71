#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <cstdlib>

#include "src/host/gpu_words.h"
#include "src/host/posix/seams.h"

namespace gputwin::posix {
namespace {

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

absl::StatusOr<std::unique_ptr<Library>> Loader::Open(
    const std::string& path) const {
  void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) return absl::FailedPreconditionError(dlerror());
  return std::make_unique<LoadedLibrary>(handle);
}

}  // namespace gputwin::posix
