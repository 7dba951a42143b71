#include "src/host/rooted_files.h"

#include <utility>

#include "src/host/errors.h"
#include "src/host/resolve_path.h"

namespace gputwin {
namespace {

class RootedFileSystem final : public FileSystem {
 public:
  RootedFileSystem(const FileSystem& base, std::string root)
      : base_(base), root_(std::move(root)) {}
  explicit RootedFileSystem(std::unique_ptr<FileSystem> base)
      : owned_(std::move(base)), base_(*owned_) {}

  absl::StatusOr<std::string> Read(const std::string& path) const override {
    return At(path,
              [this](const std::string& real) -> absl::StatusOr<std::string> {
                const absl::StatusOr<FileInfo> info = base_.Stat(real);
                if (!info.ok()) return info.status();
                if (info->kind == FileInfo::Kind::kDirectory)
                  return OsError("EISDIR");
                if (info->kind != FileInfo::Kind::kFile) return NotRecorded();
                return base_.Read(real);
              });
  }

  absl::StatusOr<std::vector<std::string>> List(
      const std::string& path) const override {
    return At(path,
              [this](const std::string& real) { return base_.List(real); });
  }

  absl::StatusOr<std::string> ReadLink(const std::string& path) const override {
    return At(
        path, [this](const std::string& real) { return base_.ReadLink(real); },
        /*follow_last=*/false);
  }

  absl::StatusOr<FileInfo> Stat(const std::string& path) const override {
    const absl::StatusOr<FileInfo> info =
        At(path, [this](const std::string& real) { return base_.Stat(real); });
    if (!info.ok()) return info.status();
    return FileInfo{.kind = info->kind};
  }

  absl::Status CheckAccess(const std::string&) const override {
    return NotRecorded();
  }
  absl::Status CheckOpen(const std::string&) const override {
    return NotRecorded();
  }

 private:
  // Applies `operation` to the place in `base_` that `path` stands for.
  template <typename Operation>
  std::invoke_result_t<Operation, std::string> At(
      const std::string& path, Operation operation,
      bool follow_last = true) const {
    const absl::StatusOr<std::string> resolved = ResolvePath(
        path, [this](const std::string& part) { return LinkAt(part); },
        follow_last);
    if (!resolved.ok()) return resolved.status();
    auto result = operation(root_ + *resolved);
    if (absl::IsNotFound(result.status())) return NotRecorded();
    return result;
  }

  std::optional<std::string> LinkAt(const std::string& path) const {
    const auto [entry, is_new] = links_.try_emplace(path);
    if (is_new) {
      absl::StatusOr<std::string> target = base_.ReadLink(root_ + path);
      if (target.ok()) entry->second = *std::move(target);
    }
    return entry->second;
  }

  const std::unique_ptr<FileSystem> owned_;
  const FileSystem& base_;
  const std::string root_;
  mutable std::map<std::string, std::optional<std::string>> links_;
};

}  // namespace

std::unique_ptr<FileSystem> NewRootedFileSystem(const FileSystem& base,
                                                std::string root) {
  return std::make_unique<RootedFileSystem>(base, std::move(root));
}

std::unique_ptr<FileSystem> NewRootedFileSystem(
    std::unique_ptr<FileSystem> base) {
  return std::make_unique<RootedFileSystem>(std::move(base));
}

}  // namespace gputwin
