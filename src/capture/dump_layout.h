// Works out where on its machine a dump was taken.

#ifndef GPUTWIN_SRC_CAPTURE_DUMP_LAYOUT_H_
#define GPUTWIN_SRC_CAPTURE_DUMP_LAYOUT_H_

#include <string>

#include "absl/status/statusor.h"
#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

struct DumpLayout {
  // From a folder of the machine ("" for its root) to that folder in the dump.
  StringMap<std::string> mounts;
  // The links by which the machine reached those folders, with their targets.
  StringMap<std::string> links;
};

// Looks in the folder `top` of `files`, and in the folders that wrap the dump,
// for a root, /sys, any level of KFD down to one node, PCI devices and
// /proc/driver/nvidia. It follows no link and enters nothing that it has
// recognised. The layout is empty if it finds none of them; two machines in one
// dump are an error, but two copies of one are not.
absl::StatusOr<DumpLayout> FindDumpLayout(const FileSystem& files,
                                          const std::string& top);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_DUMP_LAYOUT_H_
