#include "fakes/sandbox/namespace.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "fakes/sandbox/libraries.h"
#include "fakes/shared/protocol.h"
#include "src/base/text.h"
#include "src/host/local_files.h"

namespace gputwin::sandbox {
namespace {

// In the tree: where the real folders stay within reach.
constexpr char kHostFolder[] = "/host";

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

// Some systems grant a user namespace and then refuse its ids. There is no way
// out of one, so a child that shares this memory tries first. Sets errno.
bool CanAssume(Identity& identity) {
  alignas(16) char stack[1 << 15];
  const pid_t child = clone(
      [](void* wanted) {
        return Assume(*static_cast<Identity*>(wanted)) ? 0 : errno;
      },
      stack + sizeof stack, CLONE_VM | CLONE_VFORK | CLONE_NEWUSER, &identity);
  int status = 0;
  if (child < 0 || waitpid(child, &status, __WALL) < 0) return false;
  errno = WIFEXITED(status) ? WEXITSTATUS(status) : EPERM;
  return status == 0;
}

bool Unshare() {
  if (unshare(CLONE_NEWNS) == 0) return true;
  Identity identity;
  return CanAssume(identity) && unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
         Assume(identity);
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

// Programs examine or replace these, and a link would mislead them: given
// `-o /dev/null`, a linker removes a link of that name.
constexpr std::string_view kBoundDevices[] = {
    "full", "null", "pts", "random", "shm", "tty", "urandom", "zero"};

void Mirror(std::string_view folder, Tree& tree) {
  LinkRealEntries(std::string(folder), Cat(tree.top(), kHostFolder, folder),
                  Cat(fake::kRootFolder, folder), {}, tree);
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
    const std::string original = kHostFolder + copy_;
    absl::Status status = BindInto(folder_, original, tree_);
    LinkRealEntries(folder_, tree_.top() + original, copy_, changes_, tree_);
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
  // The tree starts at /sys, and moves into the new /dev, which is part of it.
  if (!Unshare() ||
      mount(nullptr, "/", nullptr, MS_SLAVE | MS_REC, nullptr) != 0 ||
      mount("gputwin", "/sys", "tmpfs", MS_NOSUID, "mode=755,nr_inodes=0") !=
          0) {
    return absl::UnavailableError(ErrnoError("a mount namespace").message());
  }
  auto tree = std::make_unique<Tree>("/sys");
  tree->Folder(fake::kRootFolder + home);
  absl::Status status = BindInto("/dev", Cat(kHostFolder, "/dev"), *tree);
  status.Update(Bind(Cat("/sys", fake::kRootFolder, "/dev"), "/dev"));
  if (!status.ok()) return status;
  if (mount("/sys", home.c_str(), nullptr, MS_MOVE, nullptr) != 0)
    return ErrnoError(Cat("mounting ", home));
  tree->MovedTo(home);
  return tree;
}

absl::Status MountKernelFolders(bool has_nvidia_folder, Tree& tree) {
  absl::Status status = BindInto("/sys", Cat(kHostFolder, "/sys"), tree);
  // Covering a part of /proc keeps programs from mounting a /proc of their own.
  if (has_nvidia_folder || StatusOf("/proc/driver/nvidia")) {
    status.Update(
        BindInto("/proc/driver", Cat(kHostFolder, "/proc/driver"), tree));
  }
  if (!status.ok()) return status;
  const std::string& home = tree.top();
  const std::string root = home + fake::kRootFolder;
  for (const std::string_view device : kBoundDevices) {
    const std::string path = Cat("/dev/", device);
    const std::string real = Cat(home, kHostFolder, path);
    if (MakeMountPoint(real, fake::kRootFolder + path, tree))
      status.Update(Bind(real, path));
  }
  // Simulated nodes may be links to it.
  status.Update(RemountReadOnly("/dev/null"));
  for (const std::string_view folder : fake::kMergedFolders)
    Mirror(folder, tree);
  status.Update(Bind(root + "/sys", "/sys"));
  if (tree.Has(Cat(kHostFolder, "/proc/driver")))
    status.Update(Bind(root + "/proc/driver", "/proc/driver"));
  return status;
}

absl::Status MountReadOnly(const std::string& path) {
  absl::Status status = Bind(path, path);
  return status.ok() ? RemountReadOnly(path) : status;
}

absl::Status MountChanges(const Changes& changes, Tree& tree) {
  absl::Status status;
  int number = 0;
  for (const auto& [folder, group] : ByFolder(changes))
    status.Update(Layer(folder, group, Cat("/layer", ++number), tree).Mount());
  return tree.status().ok() ? status : tree.status();
}

}  // namespace gputwin::sandbox
