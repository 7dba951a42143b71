// The POSIX forms of the seams.

#ifndef GPUTWIN_SRC_HOST_POSIX_SEAMS_H_
#define GPUTWIN_SRC_HOST_POSIX_SEAMS_H_

#include "src/host/host.h"

namespace gputwin::posix {

class Files final : public FileSystem {
 public:
  absl::StatusOr<std::string> Read(const std::string& path) const override;
  absl::StatusOr<std::vector<std::string>> List(
      const std::string& path) const override;
  absl::StatusOr<std::string> ReadLink(const std::string& path) const override;
  absl::StatusOr<FileInfo> Stat(const std::string& path) const override;
  absl::Status CheckAccess(const std::string& path) const override;
  absl::Status CheckOpen(const std::string& path) const override;
};

// Searches as glibc's loader does (LD_LIBRARY_PATH, its cache and its default
// folders, each with glibc-hwcaps), but without loading, so that a machine with
// no vendor library costs no child process.
class Loader final : public DynamicLoader {
 public:
  absl::StatusOr<std::vector<std::string>> Find(
      std::span<const std::string_view> names,
      bool part_of_rocm) const override;
  absl::StatusOr<std::unique_ptr<Library>> Open(
      const std::string& path) const override;
};

class ProcessEnvironment final : public Environment {
 public:
  absl::StatusOr<Variables> GetVariables(
      std::string_view prefix) const override;
  absl::StatusOr<std::string> OperatingSystem() const override;
  absl::StatusOr<std::string> HostName() const override;
  absl::StatusOr<User> CurrentUser() const override;
  absl::StatusOr<std::string> KernelLog() const override;
};

// Runs each probe in a forked child that has none of the caller's descriptors.
// No child is ever waited for: one stuck in a driver cannot even be killed, and
// a healthy CUDA takes tens of milliseconds to exit.
class ForkingRunner final : public ProbeRunner {
 public:
  void Run(std::span<const ProbeRequest> requests,
           std::chrono::milliseconds timeout,
           const OnEnd& on_end) const override;
};

}  // namespace gputwin::posix

#endif  // GPUTWIN_SRC_HOST_POSIX_SEAMS_H_
