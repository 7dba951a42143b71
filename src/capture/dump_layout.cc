#include "src/capture/dump_layout.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "src/base/printable.h"
#include "src/base/text.h"
#include "src/capture/dump_files.h"
#include "src/capture/places.h"
#include "src/capture/sweep_files.h"

namespace gputwin {
namespace {

// The search gives up on a folder that is no dump, such as a user's home.
constexpr int kMaxWrappers = 6;
constexpr size_t kMaxPlaces = 2000;

// A place on the machine, and its folder in the dump.
using Mounted = StringMap<std::string>::value_type;

class LayoutFinder {
 public:
  LayoutFinder(const FileSystem& files, const std::string& top)
      : files_(files), top_(top) {}

  absl::StatusOr<DumpLayout> Find() {
    std::deque<std::pair<std::string, int>> queue = {{top_, 0}};
    for (size_t seen = 0; !queue.empty() && seen < kMaxPlaces; ++seen) {
      const auto [folder, depth] = std::move(queue.front());
      queue.pop_front();
      if (depth > 0 && !HasKind(FileInfo::Kind::kDirectory, folder)) continue;
      if (Recognise(folder) || depth == kMaxWrappers) continue;
      for (const std::string& name : Names(folder)) {
        if (name != "__MACOSX" && name != ".git" && queue.size() < kMaxPlaces)
          queue.emplace_back(Cat(folder, "/", name), depth + 1);
      }
    }
    if (!status_.ok()) return status_;
    return std::move(layout_);
  }

 private:
  bool HasKind(FileInfo::Kind kind, const std::string& path) const {
    if (files_.ReadLink(path).ok()) return false;
    const absl::StatusOr<FileInfo> info = files_.Stat(path);
    return info.ok() && info->kind == kind;
  }

  bool HasFolder(std::string path, std::string_view below) const {
    return std::ranges::all_of(Split(below, "/"), [&](std::string_view name) {
      Append(path, "/", name);
      return HasKind(FileInfo::Kind::kDirectory, path);
    });
  }

  std::string Content(const std::string& path) const {
    return HasKind(FileInfo::Kind::kFile, path) ? files_.Read(path).value_or("")
                                                : "";
  }

  std::vector<std::string> Names(const std::string& folder) const {
    std::vector<std::string> names =
        files_.List(folder).value_or(std::vector<std::string>());
    std::ranges::sort(names);
    return names;
  }

  bool IsSys(const std::string& folder) const {
    constexpr std::string_view kSigns[] = {"class/kfd", "bus/pci", "class/drm",
                                           "devices/virtual", "module"};
    return std::ranges::any_of(
        kSigns, [&](auto sign) { return HasFolder(folder, sign); });
  }

  bool IsRoot(const std::string& folder) const {
    if (HasFolder(folder, "sys")) {
      // Its sender may have left out the folders that show it to be /sys.
      const std::string sys = folder + "/sys";
      if (IsSys(sys) || Names(sys).empty() || HasFolder(sys, "class"))
        return true;
    }
    return HasFolder(folder, "proc/driver") || HasFolder(folder, "dev/dri") ||
           HasFolder(folder, "opt/rocm");
  }

  bool IsNode(const std::string& folder) const {
    const std::string properties = Content(folder + "/properties");
    return Contains(properties, "simd_count") ||
           Contains(properties, "gfx_target_version");
  }

  bool HoldsNodes(const std::string& folder) const {
    return std::ranges::any_of(Names(folder), [&](const std::string& name) {
      return IsDigits(name) && HasFolder(folder, name) &&
             IsNode(Cat(folder, "/", name));
    });
  }

  std::optional<PciAddress> PciDeviceAt(const std::string& folder) const {
    const std::string uevent = Content(folder + "/uevent");
    if (const auto slot = ValueAfter(uevent, "PCI_SLOT_NAME="))
      return PciAddress::Parse(*slot);
    if (!HasKind(FileInfo::Kind::kFile, folder + "/vendor"))
      return std::nullopt;
    return PciAddress::Parse(BaseName(folder));
  }

  // The files that a sweep finds at `place`, if only `mount` is mounted.
  StringMap<std::string> FilesAt(const std::string& place,
                                 const Mounted& mount) const {
    Snapshot snapshot;
    SweepFiles(*NewMountedFiles(files_, {.mounts = {mount}}), snapshot);
    StringMap<std::string> contents;
    for (const auto& [path, file] : snapshot.files) {
      // A copy may have a folder where the machine has the link.
      std::string_view below = path;
      std::string real =
          TakePrefix(below, kKfdLink) ? Cat(kKfdFolder, below) : path;
      if (real.starts_with(place + "/") &&
          file.kind == FileRecord::Kind::kFile && file.error.empty()) {
        contents.emplace(std::move(real), file.content);
      }
    }
    return contents;
  }

  // Whether nothing is lost when `shown` hides what `hidden` has at its place.
  bool Covers(const Mounted& shown, const Mounted& hidden) const {
    if (!shown.first.starts_with(Cat(kPciDevices, "/"))) {
      return std::ranges::includes(FilesAt(shown.first, shown),
                                   FilesAt(shown.first, hidden));
    }
    // A card and its render node lead to one device, whose sensors may have
    // changed between the two copies.
    const std::unique_ptr<FileSystem> files =
        NewMountedFiles(files_, {.mounts = {hidden}});
    const auto agrees = [&](const char* name, std::string_view key) {
      const std::string own = Content(shown.second + name);
      const std::string other = files->Read(shown.first + name).value_or("");
      const std::string_view a = ValueAfter(own, key).value_or("");
      const std::string_view b = ValueAfter(other, key).value_or("");
      return a.empty() || b.empty() || a == b;
    };
    return agrees("/device", "") && agrees("/unique_id", "") &&
           agrees("/uevent", "PCI_ID=");
  }

  // Of two folders for one place the first is read, and of two that overlap the
  // inner one. What the other has there must be a copy.
  bool Mount(const std::string& place, const std::string& folder) {
    const Mounted added(place, folder);
    for (const Mounted& old : layout_.mounts) {
      const bool is_inner = place.starts_with(old.first + "/");
      const bool is_hidden =
          old.first == place || old.first.starts_with(place + "/");
      if (!status_.ok() || (!is_inner && !is_hidden) ||
          (is_inner ? Covers(added, old) : Covers(old, added))) {
        continue;
      }
      status_ = absl::InvalidArgumentError(Printable(Cat(
          "it holds more than one machine (.", old.second.substr(top_.size()),
          " and .", folder.substr(top_.size()), "); give one of them")));
    }
    layout_.mounts.insert(added);
    return true;
  }

  bool MountKfd(std::string_view part, const std::string& folder) {
    layout_.links.emplace(kKfdLink, kKfdLinkTarget);
    return Mount(Cat(kKfdFolder, part), folder);
  }

  // Mounts the folder if it is part of a machine. True if nothing more is to be
  // found below it.
  bool Recognise(const std::string& folder) {
    if (IsRoot(folder)) return Mount("", folder);
    if (IsSys(folder)) return Mount("/sys", folder);
    if (HasFolder(folder, "topology/nodes")) return MountKfd("", folder);
    if (HasFolder(folder, "nodes") &&
        (HoldsNodes(folder + "/nodes") || BaseName(folder) == "topology" ||
         HasKind(FileInfo::Kind::kFile, folder + "/generation_id"))) {
      return MountKfd("/topology", folder);
    }
    if (IsNode(folder)) {
      const std::string_view name = BaseName(folder);
      return MountKfd(Cat("/topology/nodes/",
                          IsDigits(name) ? std::string(name) : Cat(unnamed_++)),
                      folder);
    }
    if (HoldsNodes(folder)) return MountKfd("/topology/nodes", folder);
    if (Contains(Content(folder + "/version"), "NVRM version"))
      return Mount(kNvidiaFolder, folder);
    if (const std::optional<PciAddress> location = PciDeviceAt(folder)) {
      Mount(Cat(kPciDevices, "/", location->ToString()), folder);
      return !Content(folder + "/class").starts_with("0x06");  // A bridge.
    }
    return false;
  }

  const FileSystem& files_;
  const std::string& top_;
  DumpLayout layout_;
  int unnamed_ = 0;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<DumpLayout> FindDumpLayout(const FileSystem& files,
                                          const std::string& top) {
  return LayoutFinder(files, top).Find();
}

}  // namespace gputwin
