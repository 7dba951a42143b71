// Copies chosen files of a machine into a snapshot.

#ifndef GPUTWIN_SRC_CAPTURE_FILE_RECORDER_H_
#define GPUTWIN_SRC_CAPTURE_FILE_RECORDER_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Each method also records the links on the way to its path, and an error as an
// error. What the machine itself has not recorded stays out.
class FileRecorder {
 public:
  // Reduces a file to the part worth keeping.
  using Filter = std::string (*)(std::string_view content);

  FileRecorder(const FileSystem& files, StringMap<FileRecord>& records)
      : files_(files), records_(records) {}

  // Records a file, and returns what it kept.
  std::string File(const std::string& path, Filter filter = nullptr);
  // Records that a folder is there. Returns its names, sorted.
  std::vector<std::string> Folder(const std::string& path);
  // Records all that is in a folder, down to `depth` levels.
  void Tree(const std::string& path, int depth);
  // Records a link, and not what it leads to.
  void Link(const std::string& path);
  // Records only that something is there; a file gets no content.
  bool Presence(const std::string& path);
  // Records a device node's mode, owners and access, without opening it.
  void Node(const std::string& path);

  // The record that `path` leads to, or null.
  FileRecord* Find(const std::string& path);

 private:
  // Nothing if the path is absent or leads nowhere.
  std::optional<std::string> Resolve(const std::string& path,
                                     bool follow_last = true);
  std::optional<std::string> LinkAt(const std::string& path, bool& absent);
  void RecordError(const std::string& real, const absl::Status& status,
                   FileRecord::Kind kind = FileRecord::Kind::kFile);
  std::vector<std::string> FolderAt(const std::string& real);
  void TreeAt(const std::string& real, int depth);

  const FileSystem& files_;
  StringMap<FileRecord>& records_;
  std::map<std::string, absl::StatusOr<std::string>> links_;
  std::set<std::string> walked_;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_FILE_RECORDER_H_
