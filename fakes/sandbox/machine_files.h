// Which of a machine's files a program sees, and in what form.

#ifndef GPUTWIN_FAKES_SANDBOX_MACHINE_FILES_H_
#define GPUTWIN_FAKES_SANDBOX_MACHINE_FILES_H_

#include <string>
#include <string_view>

#include "fakes/sandbox/tree.h"
#include "src/snapshot/snapshot.h"

namespace gputwin::sandbox {

// What stands at a path among the real machine's software.
struct Change {
  enum class Kind { kAbsent, kFile, kDenied, kLink };

  Kind kind = Kind::kAbsent;
  std::string content = "";  // A file's bytes, or a link's target.
};

// By real path. None of the paths comes from a snapshot.
using Changes = StringMap<Change>;

// Writes anything but an absence.
void WriteChange(const std::string& path, const Change& change, Tree& tree);

// What stands for a device node where this user cannot make one.
enum class NodeStandIn {
  kLinkToNull,  // Only where /dev/null is mounted read-only.
  kEmptyFile,   // The preloaded library shows it as a device.
};

// Writes the machine's kernel places below kRootFolder, and makes
// kMergedFolders.
void WriteKernelFiles(const Snapshot& machine, NodeStandIn stand_in,
                      Tree& tree);

// Whether those give /proc/driver/nvidia.
bool HasNvidiaFolder(const Snapshot& machine);

// Adds the few files outside those folders that tell about GPUs.
void AddSoftwareFiles(const Snapshot& machine, Changes& changes);
bool IsSoftwareFile(std::string_view path);

// Gives the folder `copy` of the tree a link for each entry of the real
// `folder` that it lacks, except kernel places and what `changes` names. The
// links lead into `original`, where the real folder can be reached.
void LinkRealEntries(const std::string& folder, const std::string& original,
                     const std::string& copy, const Changes& changes,
                     Tree& tree);

}  // namespace gputwin::sandbox

#endif  // GPUTWIN_FAKES_SANDBOX_MACHINE_FILES_H_
