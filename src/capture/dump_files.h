// The files of a dump, as those of the machine that it came from. What a dump
// lacks is "not recorded", and no link leads out of it.

#ifndef GPUTWIN_SRC_CAPTURE_DUMP_FILES_H_
#define GPUTWIN_SRC_CAPTURE_DUMP_FILES_H_

#include <memory>

#include "src/capture/dump_layout.h"
#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// The folders of `base` that `layout` names, each in its place, read on demand.
// `base` must outlive the result.
std::unique_ptr<FileSystem> NewMountedFiles(const FileSystem& base,
                                            DumpLayout layout);

// An archive's entries, which must list every folder and outlive the result.
std::unique_ptr<FileSystem> NewArchiveFiles(
    const StringMap<FileRecord>& entries);

// Moves an archive's entries to their places, and drops those that have none.
StringMap<FileRecord> MoveIntoPlace(StringMap<FileRecord> entries,
                                    const DumpLayout& layout);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_DUMP_FILES_H_
