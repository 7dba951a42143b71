// The Windows forms of the seams.

#ifndef GPUTWIN_SRC_HOST_WINDOWS_SEAMS_H_
#define GPUTWIN_SRC_HOST_WINDOWS_SEAMS_H_

#include "src/host/host.h"

namespace gputwin::windows {

class Files final : public FileSystem {
 public:
  // To Windows "/sys" is a folder of the current drive, which any user may
  // create. It tells nothing about the machine, so a Host leaves such paths
  // out.
  enum class Rooted { kOnCurrentDrive, kAbsent };

  explicit constexpr Files(Rooted rooted) : rooted_(rooted) {}

  absl::StatusOr<std::string> Read(const std::string& path) const override;
  absl::StatusOr<std::vector<std::string>> List(
      const std::string& path) const override;
  absl::StatusOr<std::string> ReadLink(const std::string& path) const override;
  absl::StatusOr<FileInfo> Stat(const std::string& path) const override;
  absl::Status CheckAccess(const std::string& path) const override;
  absl::Status CheckOpen(const std::string& path) const override;

 private:
  bool Hides(const std::string& path) const {
    return rooted_ == Rooted::kAbsent && path.starts_with('/') &&
           !path.starts_with("//");
  }

  Rooted rooted_;
};

// Searches in the order that docs/windows.md gives.
class Loader final : public DynamicLoader {
 public:
  absl::StatusOr<std::vector<std::string>> Find(
      std::span<const std::string_view> names,
      bool part_of_rocm) const override;
  absl::StatusOr<std::unique_ptr<Library>> Open(
      const std::string& path) const override;
};

// Windows ignores the case of a variable's name, so names are in upper case.
class ProcessEnvironment final : public Environment {
 public:
  absl::StatusOr<Variables> GetVariables(
      std::string_view prefix) const override;
  absl::StatusOr<std::string> OperatingSystem() const override;
  absl::StatusOr<std::string> HostName() const override;
  absl::StatusOr<User> CurrentUser() const override;
  absl::StatusOr<std::string> KernelLog() const override;
};

// Runs each probe in a new copy of this program; see program_start.h.
class SpawningRunner final : public ProbeRunner {
 public:
  void Run(std::span<const ProbeRequest> requests,
           std::chrono::milliseconds timeout,
           const OnEnd& on_end) const override;
};

}  // namespace gputwin::windows

#endif  // GPUTWIN_SRC_HOST_WINDOWS_SEAMS_H_
