#include "fakes/sandbox/machine_files.h"

#include <dirent.h>

#include <algorithm>
#include <memory>

#include "fakes/shared/protocol.h"
#include "fakes/snapshot_files.h"
#include "src/base/text.h"
#include "src/host/errors.h"
#include "src/host/local_files.h"
#include "src/host/resolve_path.h"

namespace gputwin::sandbox {
namespace {

using Kind = FileRecord::Kind;

constexpr std::string_view kRelease = "/proc/sys/kernel/osrelease";
constexpr std::string_view kSoftwareFiles[] = {
    "/opt/rocm/.info/version", "/opt/rocm/bin/target.lst",
    "/opt/rocm/lib/librocdxg.so", "/usr/lib/wsl/lib/libdxcore.so"};

// A link's target as some ".." and then names, which can lead only where it
// says. Nothing if that is outside the kernel places.
std::optional<std::string> SafeTarget(std::string_view link,
                                      const std::string& target) {
  const std::string_view folder = link.substr(0, link.rfind('/'));
  const absl::StatusOr<std::string> place = ResolvePath(
      target.starts_with('/') ? target : Cat(folder, "/", target),
      [](const std::string&) { return std::optional<std::string>(); });
  if (!place.ok() || !IsNormalPath(*place)) return std::nullopt;
  // Tools take a GPU's IOMMU group from the end of this link.
  const bool names_group = place->starts_with("/sys/kernel/iommu_groups/") &&
                           ParseNumber(BaseName(*place)) &&
                           std::ranges::count(*place, '/') == 4;
  if (!fake::IsKernelPlace(*place) && !names_group) return std::nullopt;
  std::string_view common = folder;
  std::string relative;
  while (!place->starts_with(Cat(common, "/"))) {
    common = common.substr(0, common.rfind('/'));
    relative += "../";
  }
  return relative + place->substr(common.size() + 1);
}

bool IsWritten(std::string_view path, const FileRecord& record) {
  return record.error != "ENOENT" && IsNormalPath(path) &&
         fake::IsKernelPlace(path);
}

void WriteDevice(const std::string& path, const FileRecord& record,
                 NodeStandIn stand_in, Tree& tree) {
  const bool denied = !record.access_error.value_or("").empty();
  if (denied || !record.open_error.value_or("").empty()) {
    if (!tree.Whiteout(path, denied ? 0 : 0666)) tree.File(path, "", 0);
  } else if (!tree.NullDevice(path)) {
    stand_in == NodeStandIn::kLinkToNull ? tree.Link(path, "/dev/null")
                                         : tree.File(path, "", 0666);
  }
}

void WriteKernelFile(const std::string& real_path, const FileRecord& record,
                     NodeStandIn stand_in, Tree& tree) {
  const std::string path = fake::kRootFolder + real_path;
  if (record.kind == Kind::kDevice) {
    WriteDevice(path, record, stand_in, tree);
  } else if (record.kind == Kind::kDirectory) {
    record.error.empty() ? tree.Folder(path) : tree.DeniedFolder(path);
  } else if (!record.error.empty()) {
    tree.File(path, "", 0);
  } else if (record.kind == Kind::kFile) {
    tree.File(path, record.content);
  } else if (const auto target = SafeTarget(real_path, record.content)) {
    tree.Link(path, *target);
  }
}

}  // namespace

void WriteChange(const std::string& path, const Change& change, Tree& tree) {
  if (change.kind == Change::Kind::kFile) tree.File(path, change.content);
  if (change.kind == Change::Kind::kDenied) tree.File(path, "", 0);
  if (change.kind == Change::Kind::kLink) tree.Link(path, change.content);
}

bool HasNvidiaFolder(const Snapshot& machine) {
  return std::ranges::any_of(machine.files, [](const auto& file) {
    return fake::IsAtOrBelow(file.first, "/proc/driver/nvidia") &&
           IsWritten(file.first, file.second);
  });
}

void WriteKernelFiles(const Snapshot& machine, NodeStandIn stand_in,
                      Tree& tree) {
  for (const std::string_view folder : fake::kMergedFolders)
    tree.Folder(Cat(fake::kRootFolder, folder));
  for (const auto& [path, record] : machine.files) {
    if (IsWritten(path, record)) WriteKernelFile(path, record, stand_in, tree);
  }
  // Programs list this folder on every machine.
  tree.Folder(Cat(fake::kRootFolder, "/sys/module"));
}

bool IsSoftwareFile(std::string_view path) {
  return std::ranges::count(kSoftwareFiles, path) > 0;
}

void AddSoftwareFiles(const Snapshot& machine, Changes& changes) {
  const SnapshotFiles files(machine);
  const bool has_rocm = files.Stat("/opt/rocm").ok();
  for (const std::string_view name : kSoftwareFiles) {
    // A real install keeps its version, which its compiler reads.
    if (name.starts_with("/opt/rocm") && !has_rocm) continue;
    const std::string path(name);
    const absl::StatusOr<std::string> content = files.Read(path);
    if (!files.Stat(path).ok()) {
      if (LocalFiles().Stat(path).ok()) changes[path] = {};
    } else if (content.ok() || IsNotRecorded(content.status())) {
      // A snapshot never supplies code.
      changes[path] = {Change::Kind::kFile,
                       name.ends_with(".so") ? "" : content.value_or("")};
    } else {
      changes[path] = {Change::Kind::kDenied};
    }
  }

  // Programs tell WSL by the kernel's name.
  const std::string path(kRelease);
  const auto is_wsl = [](const std::string& release) {
    return Contains(release, "icrosoft");
  };
  if (const absl::StatusOr<std::string> release = files.Read(path);
      release.ok() &&
      is_wsl(*release) != is_wsl(LocalFiles().Read(path).value_or(*release))) {
    changes[path] = {Change::Kind::kFile, *release};
  }
}

void LinkRealEntries(const std::string& folder, const std::string& original,
                     const std::string& copy, const Changes& changes,
                     Tree& tree) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(original.c_str()),
                                                    closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string name = Cat("/", entry->d_name);
    if (tree.Has(copy + name) || fake::IsKernelPlace(folder + name) ||
        changes.contains(folder + name)) {
      continue;
    }
    const std::string real = original + name;
    tree.Link(copy + name, entry->d_type == DT_LNK
                               ? LocalFiles().ReadLink(real).value_or(real)
                               : real);
  }
}

}  // namespace gputwin::sandbox
