#ifndef GPUTWIN_FAKES_SNAPSHOT_FILES_H_
#define GPUTWIN_FAKES_SNAPSHOT_FILES_H_

#include <string>
#include <vector>

#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// The files of a snapshot, which must outlive this.
class SnapshotFiles final : public FileSystem {
 public:
  explicit SnapshotFiles(const Snapshot& snapshot) : snapshot_(snapshot) {}

  absl::StatusOr<std::string> Read(const std::string& path) const override;
  absl::StatusOr<std::vector<std::string>> List(
      const std::string& path) const override;
  absl::StatusOr<std::string> ReadLink(const std::string& path) const override;
  absl::StatusOr<FileInfo> Stat(const std::string& path) const override;
  absl::Status CheckAccess(const std::string& path) const override;
  absl::Status CheckOpen(const std::string& path) const override;

  // The key in Snapshot::files that a path leads to, whether or not it exists.
  absl::StatusOr<std::string> Resolve(const std::string& path,
                                      bool follow_last = true) const;

 private:
  struct Found {
    std::string path;
    const FileRecord* record;
  };

  absl::StatusOr<Found> Find(const std::string& path,
                             bool follow_last = true) const;
  absl::Status WhyMissing(std::string_view path) const;
  absl::Status CheckNode(const std::string& path,
                         std::optional<std::string> FileRecord::* error) const;

  const Snapshot& snapshot_;
};

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_SNAPSHOT_FILES_H_
