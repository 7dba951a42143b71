#include "src/host/posix/rocm_folders.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "src/base/text.h"
#include "src/host/posix/seams.h"
#include "src/host/version.h"

namespace gputwin::posix {
namespace {

using Paths = std::vector<std::string>;

std::string_view Variable(const char* name) {
  const char* value = getenv(name);
  return value == nullptr ? "" : value;
}

Paths ValuesOf(std::initializer_list<const char*> variables) {
  Paths values;
  for (const char* name : variables) {
    if (!Variable(name).empty()) values.emplace_back(Variable(name));
  }
  return values;
}

// Adds the entries of `folder` whose names start with `stem`: the stem itself,
// then the others, newest first.
void AddVersions(const std::string& folder, std::string_view stem,
                 Paths& paths) {
  Paths names = Files().List(folder).value_or(Paths());
  std::erase_if(names, [stem](const std::string& name) {
    return !name.starts_with(stem);
  });
  std::ranges::sort(names, std::greater(), [stem](const std::string& name) {
    return std::pair(name == stem, VersionIn(name));
  });
  for (const std::string& name : names) paths.push_back(Cat(folder, "/", name));
}

// The folders that have bin/python3 and lib/python3.X in them.
Paths PythonPrefixes() {
  Paths prefixes = ValuesOf({"VIRTUAL_ENV", "CONDA_PREFIX"});
  if (!Variable("HOME").empty())
    prefixes.push_back(Cat(Variable("HOME"), "/.local"));
  for (const std::string_view folder : Split(Variable("PATH"), ":")) {
    if (folder.starts_with('/') &&
        access(Cat(folder, "/python3").c_str(), X_OK) == 0) {
      // The system's Python installs packages under /usr/local.
      if (folder == "/usr/bin") prefixes.emplace_back("/usr/local");
      prefixes.emplace_back(DirName(folder));
      break;
    }
  }
  return prefixes;
}

// Those of AMD's rocm-sdk-core package.
Paths PipRocmFolders() {
  constexpr std::string_view kPackage = "/_rocm_sdk_core/lib";
  Paths folders;
  for (const std::string_view folder : Split(Variable("PYTHONPATH"), ":"))
    folders.push_back(Cat(folder, kPackage));
  for (const std::string& prefix : PythonPrefixes()) {
    Paths pythons;
    AddVersions(prefix + "/lib", "python3", pythons);
    AddVersions(prefix + "/lib64", "python3", pythons);
    for (const std::string& python : pythons) {
      for (const char* packages : {"/site-packages", "/dist-packages"})
        folders.push_back(Cat(python, packages, kPackage));
    }
  }
  std::erase_if(folders, [](const std::string& folder) {
    return access(folder.c_str(), F_OK) != 0;
  });
  return folders;
}

}  // namespace

Paths RocmFolders() {
  Paths installs = ValuesOf({"ROCM_PATH", "HIP_PATH"});
  AddVersions("/opt", "rocm", installs);
  Paths folders;
  for (const std::string& install : installs) {
    folders.push_back(install + "/lib");
    folders.push_back(install + "/lib64");
    // Newer packages put each release in a folder such as core-7.10.
    Paths releases;
    AddVersions(install, "core", releases);
    for (const std::string& release : releases)
      folders.push_back(release + "/lib");
  }
  for (std::string& folder : PipRocmFolders())
    folders.push_back(std::move(folder));
  return folders;
}

}  // namespace gputwin::posix
