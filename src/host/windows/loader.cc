#include <algorithm>

#include "absl/strings/ascii.h"
#include "src/base/text.h"
#include "src/host/gpu_words.h"
#include "src/host/windows/seams.h"
#include "src/host/windows/win32.h"

// This needs <windows.h> before it.
#include <psapi.h>

namespace gputwin::windows {
namespace {

bool IsAbsolute(std::string_view path) {
  return path.starts_with(R"(\\)") || (path.size() > 2 && path[1] == ':' &&
                                       (path[2] == '\\' || path[2] == '/'));
}

// A relative folder is passed over: a compiler runs this tool inside source
// trees.
std::vector<std::string> SearchFolders(bool part_of_rocm) {
  const ProcessEnvironment environment;
  const std::string own(DirName(Narrow(ModulePath(nullptr))));
  std::vector<std::string> folders = {own};
  // ROCm keeps its compiler's tools there, and its DLLs in bin.
  if (absl::AsciiStrToLower(own).ends_with(R"(\lib\llvm\bin)"))
    folders.push_back(own + R"(\..\..\..\bin)");
  for (const char* variable : {"HIP_PATH", "ROCM_PATH"}) {
    if (const auto install = environment.Get(variable); install && part_of_rocm)
      folders.push_back(*install + "/bin");
  }
  const std::string path = environment.Get("PATH").value_or("");
  for (const std::string_view folder : Split(path, ";"))
    folders.emplace_back(folder);
  folders.push_back(Narrow(SystemFolder()));
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const auto python = environment.Get(variable); python && part_of_rocm)
      folders.push_back(*python + "/Lib/site-packages/_rocm_sdk_core/bin");
  }
  for (std::string& folder : folders) std::erase(folder, '"');
  std::erase_if(folders, std::not_fn(IsAbsolute));
  return folders;
}

std::string MessageOf(DWORD error) {
  const std::string text = Narrow(Filled([error](wchar_t* buffer, DWORD size) {
    return FormatMessageW(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
        error, 0, buffer, size - 1, nullptr);
  }));
  return Cat(
      Trim(text), " (error ", error,
      error == ERROR_MOD_NOT_FOUND ? ": a DLL that it needs is missing)" : ")");
}

// Never unloaded: vendor libraries leave threads and exit handlers behind.
class LoadedDll final : public Library {
 public:
  explicit LoadedDll(HMODULE module) : module_(module) {}

  void* Symbol(const char* name) const override {
    return reinterpret_cast<void*>(GetProcAddress(module_, name));
  }

  std::vector<std::string> MappedFiles() const override {
    HMODULE modules[1024]{};
    DWORD size = 0;
    EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
    std::vector<std::string> paths;
    for (HMODULE module : modules) {
      if (module == nullptr) break;
      std::string path = Narrow(ModulePath(module));
      if (IsGpuLibrary(absl::AsciiStrToLower(path)))
        paths.push_back(std::move(path));
    }
    return paths;
  }

 private:
  HMODULE module_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> Loader::Find(
    std::span<const std::string_view> names, bool part_of_rocm) const {
  const std::vector<std::string> folders = SearchFolders(part_of_rocm);
  std::vector<std::string> paths;
  std::vector<std::string> seen;
  for (const std::string_view name : names) {
    if (!name.ends_with(".dll")) continue;
    for (const std::string& folder : folders) {
      const std::wstring path = NativePath(Cat(folder, "\\", name));
      std::string identity = absl::AsciiStrToLower(Narrow(path));
      if (GetFileAttributesW(path.c_str()) == INVALID_FILE_ATTRIBUTES ||
          std::ranges::count(seen, identity) > 0) {
        continue;
      }
      seen.push_back(std::move(identity));
      paths.push_back(Narrow(path));
    }
  }
  return paths;
}

absl::StatusOr<std::unique_ptr<Library>> Loader::Open(
    const std::string& path) const {
  // The flag covers what the DLL imports. This covers what it loads later, as
  // HIP does its compiler, and takes the current folder out of both searches.
  SetDllDirectoryW(Wide(DirName(path)).c_str());
  HMODULE module = LoadLibraryExW(Wide(path).c_str(), nullptr,
                                  LOAD_WITH_ALTERED_SEARCH_PATH);
  if (module == nullptr)
    return absl::FailedPreconditionError(MessageOf(GetLastError()));
  return std::make_unique<LoadedDll>(module);
}

}  // namespace gputwin::windows
