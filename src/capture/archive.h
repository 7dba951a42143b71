// Compressed files and archives, in memory. Each function takes any bytes.

#ifndef GPUTWIN_SRC_CAPTURE_ARCHIVE_H_
#define GPUTWIN_SRC_CAPTURE_ARCHIVE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Whether the bytes start as gzip, xz, zstd or bzip2 do.
bool IsCompressed(std::string_view bytes);
// Whether they start as a tar or zip file does.
bool IsArchive(std::string_view bytes);

// Undoes the compression. Refuses a result above kMaxRecordingSize.
absl::StatusOr<std::string> Decompress(std::string_view bytes);

// The gzip form, with no name or time in it.
absl::StatusOr<std::string> Gzip(std::string_view bytes);

// The entries by absolute path, with every folder above them. ".." stops at the
// top. Modes and owners are dropped, since copying does not keep them. An
// archive that is cut short is an error, also where no member is.
absl::StatusOr<StringMap<FileRecord>> ReadArchive(std::string_view bytes);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_ARCHIVE_H_
