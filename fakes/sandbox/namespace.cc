#include "fakes/sandbox/namespace.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "fakes/sandbox/process.h"
#include "fakes/shared/protocol.h"
#include "src/base/text.h"
#include "src/host/local_files.h"

namespace gputwin::sandbox {
namespace {

using redirect::Entry;

// In the tree, until all is mounted: the simulated folders, and the real ones.
constexpr char kRootFolder[] = "/root";
constexpr char kHostFolder[] = "/host";
constexpr char kEmptyFolder[] = "/empty";
// The real /dev, for ptmx, which works only beside the real pts.
constexpr char kRealDevices[] = "/sys/.dev";
constexpr char kNvidiaFolder[] = "/proc/driver/nvidia";

// The lines that keep this user's ids in a new user namespace.
struct Identity {
  std::string user = Cat(geteuid(), " ", geteuid(), " 1");
  std::string group = Cat(getegid(), " ", getegid(), " 1");
};

bool WriteSetting(const char* path, std::string_view text) {
  const int file = open(path, O_WRONLY | O_CLOEXEC);
  const bool written =
      file >= 0 && write(file, text.data(), text.size()) == std::ssize(text);
  if (file >= 0) close(file);
  return written;
}

bool Assume(const Identity& identity) {
  return WriteSetting("/proc/self/setgroups", "deny") &&
         WriteSetting("/proc/self/uid_map", identity.user) &&
         WriteSetting("/proc/self/gid_map", identity.group);
}

bool Unshare() {
  if (unshare(CLONE_NEWNS) == 0) return true;
  const Identity identity;
  // Some systems grant a user namespace and then refuse its ids. There is no
  // way out of one, so a child tries first.
  return TryInChild(CLONE_NEWUSER,
                    [&identity] { return Assume(identity) ? 0 : errno; }) &&
         unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && Assume(identity);
}

absl::Status Bind(const std::string& from, const std::string& to) {
  return mount(from.c_str(), to.c_str(), nullptr, MS_BIND | MS_REC, nullptr) ==
                 0
             ? absl::OkStatus()
             : ErrnoError(Cat("mounting ", to));
}

// A device on such a mount still works, but keeps its mode, owner and times.
absl::Status RemountReadOnly(const std::string& path) {
  // A user namespace may not drop the flags that the mount came with.
  struct statvfs system{};
  const bool done =
      statvfs(path.c_str(), &system) == 0 &&
      mount(nullptr, path.c_str(), nullptr,
            MS_REMOUNT | MS_BIND | MS_RDONLY |
                (system.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC)),
            nullptr) == 0;
  return done ? absl::OkStatus() : ErrnoError(Cat("protecting ", path));
}

std::optional<struct stat> StatusOf(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return status;
}

// Makes an entry of the same kind as `real`, if that exists.
bool MakeMountPoint(const std::string& real, const std::string& path,
                    Tree& tree) {
  const auto status = StatusOf(real);
  if (!status) return false;
  S_ISDIR(status->st_mode) ? tree.Folder(path) : tree.File(path, "");
  return true;
}

// Shows `real`, if it exists, at a path of the tree.
absl::Status BindInto(const std::string& real, const std::string& path,
                      Tree& tree) {
  return MakeMountPoint(real, path, tree) ? Bind(real, tree.top() + path)
                                          : absl::OkStatus();
}

// Each name has a slash before it.
void ForEachEntry(
    const std::string& folder,
    absl::FunctionRef<void(const std::string&, unsigned char type)> visit) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()),
                                                    closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string name = Cat("/", entry->d_name);
    if (IsNormalPath(name)) visit(name, entry->d_type);
  }
}

void WriteChange(const std::string& path, const Change& change, Tree& tree) {
  if (change.kind == Change::Kind::kFile) tree.File(path, change.content);
  if (change.kind == Change::Kind::kDenied) tree.File(path, "", 0);
  if (change.kind == Change::Kind::kLink) tree.Link(path, change.content);
}

// Gives a merged folder, which is mounted already, the real one's other
// entries. They are mounted too, since `find` does not follow links.
absl::Status Mirror(const std::string& folder, Tree& tree) {
  const std::string original = Cat(tree.top(), kHostFolder, folder);
  absl::Status status;
  ForEachEntry(original, [&](const std::string& name, unsigned char type) {
    const std::string path = folder + name;
    const std::string copy = kRootFolder + path;
    if (tree.Has(copy) || fake::IsKernelPlace(path) || path == kRealDevices)
      return;
    if (type == DT_LNK) {
      if (const auto target = LocalFiles().ReadLink(original + name);
          target.ok())
        tree.Link(copy, *target);
    } else if (path == "/dev/ptmx") {
      tree.Link(copy, kRealDevices + name);
    } else {
      // A listing tells the kind of the mount point.
      if (type == DT_DIR) tree.Folder(copy);
      if (type != DT_CHR || !tree.Whiteout(copy, 0444)) tree.File(copy, "");
      const absl::Status bound = Bind(original + name, path);
      // An entry may vanish, or be one that this user cannot reach.
      if (!absl::IsNotFound(bound) && !absl::IsPermissionDenied(bound))
        status.Update(bound);
    }
  });
  return status;
}

void WriteDevice(const std::string& path, const Entry& entry,
                 bool is_supervised, Tree& tree) {
  if (entry.open_error != 0) {
    if (!tree.Whiteout(path, entry.access_error != 0 ? 0 : 0666))
      tree.File(path, "", 0);
  } else if (!tree.NullDevice(path) &&
             !(is_supervised && tree.Whiteout(path, 0666))) {
    tree.Link(path, "/dev/null");
  }
}

// A supervisor answers for the special ones, and these only stand in a listing.
void WriteKernelFiles(const redirect::Index& index, bool is_supervised,
                      Tree& tree) {
  for (const std::string_view folder : fake::kMergedFolders)
    tree.Folder(Cat(kRootFolder, folder));
  for (const Entry& entry : index.entries()) {
    if (!IsKernelFile(index.TextOf(entry.path))) continue;
    const std::string path = Cat(kRootFolder, index.TextOf(entry.path));
    const bool fails = entry.open_error != 0 || entry.read_error != 0;
    if (entry.kind == Entry::Kind::kDevice) {
      WriteDevice(path, entry, is_supervised, tree);
    } else if (entry.kind == Entry::Kind::kFolder) {
      fails ? tree.DeniedFolder(path) : tree.Folder(path);
    } else if (entry.kind == Entry::Kind::kLink) {
      tree.Link(path, std::string(index.TextOf(entry.content)));
    } else {
      tree.File(path, index.TextOf(entry.content), fails ? 0 : entry.mode);
    }
  }
}

// Covers a real file with a link that leads nowhere. That hides it in a folder
// which cannot be overlaid, such as the root.
void Hide(const std::string& path, Tree& tree) {
  const std::string link = Cat("/hidden", path);
  tree.Link(link, Cat(tree.top(), kEmptyFolder, "/nothing"));
  const int source =
      open((tree.top() + link).c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC);
  if (source < 0) return;
  // If the kernel refuses, the real file shows, which is no reason to stop.
  Bind(Cat("/proc/self/fd/", source), path).IgnoreError();
  close(source);
}

// Changes below one real folder that has no deeper folder to take them.
class Layer {
 public:
  Layer(const std::string& folder, const Changes& changes, std::string copy,
        Tree& tree)
      : folder_(folder),
        changes_(changes),
        copy_(std::move(copy)),
        tree_(tree) {}

  absl::Status Mount() {
    for (const auto& [path, change] : changes_)
      WriteChange(InCopy(path), change, tree_);
    tree_.Folder(copy_);
    if (OnlyReplacesFiles()) return BindFiles();
    // People work below /opt, and an overlay would make it read-only.
    if (folder_ == "/opt") return BindEntries();
    return Overlay() ? absl::OkStatus() : LinkEntries();
  }

 private:
  std::string InCopy(const std::string& path) const {
    return copy_ + path.substr(folder_.size());
  }

  bool OnlyReplacesFiles() const {
    return std::ranges::all_of(changes_, [](const auto& entry) {
      return entry.second.kind != Change::Kind::kAbsent &&
             StatusOf(entry.first);
    });
  }

  absl::Status BindFiles() {
    absl::Status status;
    for (const auto& [path, change] : changes_) {
      const std::string source = tree_.top() + InCopy(path);
      const auto wanted = StatusOf(source);
      const auto present = StatusOf(path);
      if (!wanted || !present || wanted->st_ino != present->st_ino ||
          wanted->st_dev != present->st_dev) {
        status.Update(Bind(source, path));
      }
    }
    return status;
  }

  absl::Status BindEntries() {
    absl::Status status;
    for (const std::string& name :
         LocalFiles().List(folder_).value_or(std::vector<std::string>())) {
      const std::string path = Cat(folder_, "/", name);
      if (tree_.Has(InCopy(path))) continue;
      if (const auto target = LocalFiles().ReadLink(path); target.ok()) {
        tree_.Link(InCopy(path), *target);
      } else {
        status.Update(BindInto(path, InCopy(path), tree_));
      }
    }
    status.Update(Bind(tree_.top() + copy_, folder_));
    return status;
  }

  // Old kernels refuse, and so does a folder with mounts in it.
  bool Overlay() {
    if (folder_.find_first_of(",:\\") != std::string::npos) return false;
    for (const auto& [path, change] : changes_) {
      if (change.kind == Change::Kind::kAbsent &&
          !tree_.Whiteout(InCopy(path), 0444)) {
        return false;
      }
    }
    const std::string layers =
        Cat("lowerdir=", tree_.top(), copy_, ":", folder_);
    return mount("gputwin", folder_.c_str(), "overlay", MS_RDONLY,
                 layers.c_str()) == 0;
  }

  absl::Status LinkEntries() {
    for (const auto& [path, change] : changes_) {
      if (change.kind == Change::Kind::kAbsent)
        unlink((tree_.top() + InCopy(path)).c_str());
    }
    const std::string original = copy_ + "-real";
    absl::Status status = BindInto(folder_, original, tree_);
    ForEachEntry(folder_, [&](const std::string& name, unsigned char) {
      if (changes_.contains(folder_ + name)) return;
      const std::string real = Cat(tree_.top(), original, name);
      tree_.Link(copy_ + name, LocalFiles().ReadLink(real).value_or(real));
    });
    status.Update(Bind(tree_.top() + copy_, folder_));
    return status;
  }

  const std::string& folder_;
  const Changes& changes_;
  const std::string copy_;
  Tree& tree_;
};

// By the deepest real folder above each change, with no link in any path.
StringMap<Changes> ByFolder(const Changes& changes) {
  StringMap<Changes> groups;
  StringMap<std::optional<std::string>> real_paths;
  for (const auto& [path, change] : changes) {
    for (std::string_view above = DirName(path); above.size() > 1;
         above = DirName(above)) {
      const auto [real, is_new] = real_paths.try_emplace(std::string(above));
      if (is_new) real->second = RealPath(real->first);
      if (!real->second) continue;
      groups[*real->second][*real->second + path.substr(above.size())] = change;
      break;
    }
  }
  return groups;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Tree>> EnterNamespace() {
  // Inside another run, that one's folder stays, since links lead into it.
  std::string home = fake::kDefaultHome;
  while (StatusOf(home)) home += '_';
  const bool is_unshared = Unshare();
  // A limit of 0 in /proc/sys/user gives ENOSPC, whose text speaks of disks.
  if (!is_unshared && errno == ENOSPC) errno = EPERM;
  // The tree starts at /sys, and moves into the new /dev, which is part of it.
  if (!is_unshared ||
      mount(nullptr, "/", nullptr, MS_SLAVE | MS_REC, nullptr) != 0 ||
      mount("gputwin", "/sys", "tmpfs", MS_NOSUID, "mode=755,nr_inodes=0") !=
          0) {
    return absl::UnavailableError(ErrnoError("a mount namespace").message());
  }
  auto tree = std::make_unique<Tree>("/sys");
  tree->Folder(kRootFolder + home);
  absl::Status status = BindInto("/dev", Cat(kHostFolder, "/dev"), *tree);
  status.Update(Bind(Cat("/sys", kRootFolder, "/dev"), "/dev"));
  if (!status.ok()) return status;
  if (mount("/sys", home.c_str(), nullptr, MS_MOVE, nullptr) != 0)
    return ErrnoError(Cat("mounting ", home));
  tree->MovedTo(home);
  return tree;
}

absl::Status MountKernelFolders(const redirect::Index& index,
                                bool is_supervised, Tree& tree) {
  WriteKernelFiles(index, is_supervised, tree);
  const std::string root = tree.top() + kRootFolder;
  const std::string host = tree.top() + kHostFolder;
  absl::Status status = BindInto("/sys", Cat(kHostFolder, "/sys"), tree);
  status.Update(Bind(root + "/sys", "/sys"));
  // Covering a part of /proc keeps programs from mounting a /proc of their own.
  if (StatusOf("/proc/driver") &&
      (tree.Has(Cat(kRootFolder, kNvidiaFolder)) || StatusOf(kNvidiaFolder))) {
    status.Update(
        BindInto("/proc/driver", Cat(kHostFolder, "/proc/driver"), tree));
    status.Update(Bind(root + "/proc/driver", "/proc/driver"));
  }
  if (!status.ok()) return status;
  for (const std::string_view folder : fake::kMergedFolders)
    status.Update(Mirror(std::string(folder), tree));
  if (LocalFiles()
          .ReadLink("/dev/ptmx")
          .value_or("")
          .starts_with(kRealDevices)) {
    // Inside another run, that one has them.
    const std::string outer = host + kRealDevices;
    tree.Folder(Cat(kRootFolder, kRealDevices));
    status.Update(Bind(StatusOf(outer) ? outer : host + "/dev", kRealDevices));
  }
  for (const Entry& entry : index.entries()) {
    if (entry.kind == Entry::Kind::kAbsent)
      Hide(std::string(index.TextOf(entry.path)), tree);
  }
  // Simulated nodes may be links to it.
  status.Update(RemountReadOnly("/dev/null"));
  // Otherwise `find /dev` would list all of this a second time.
  tree.Folder(kEmptyFolder);
  for (const std::string& folder : {root, host})
    status.Update(Bind(tree.top() + kEmptyFolder, folder));
  return status;
}

absl::Status MountReadOnly(const std::string& file, const std::string& path,
                           Tree& tree) {
  tree.File(path, "");
  const absl::Status status = Bind(file, tree.top() + path);
  return status.ok() ? RemountReadOnly(tree.top() + path) : status;
}

absl::Status MountChanges(const Changes& changes, Tree& tree) {
  absl::Status status;
  int number = 0;
  for (const auto& [folder, group] : ByFolder(changes))
    status.Update(Layer(folder, group, Cat("/layer", ++number), tree).Mount());
  return tree.status().ok() ? status : tree.status();
}

}  // namespace gputwin::sandbox
