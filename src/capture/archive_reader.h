// libarchive's reader, with the limit on expansion and this project's errors.

#ifndef GPUTWIN_SRC_CAPTURE_ARCHIVE_READER_H_
#define GPUTWIN_SRC_CAPTURE_ARCHIVE_READER_H_

#include <archive.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "src/capture/limits.h"

namespace gputwin {

inline absl::Status ExpandsTooFar() {
  return OverLimit(kMaxRecordingSize >> 20, "MiB when expanded");
}

class ArchiveReader {
 public:
  archive* get() const { return archive_.get(); }

  // `bytes` must outlive the reader.
  bool Open(std::string_view bytes) const {
    return archive_read_open_memory(get(), bytes.data(), bytes.size()) ==
           ARCHIVE_OK;
  }

  // Counts bytes towards the limit, and says whether they fit.
  bool Spend(uint64_t size) {
    if (size > left_) return false;
    left_ -= size;
    return true;
  }

  // The current entry's content. `place` is as for Damage.
  absl::StatusOr<std::string> ReadEntry(std::string_view place);

  // The error that libarchive just gave; `place` is such as " in NAME".
  absl::Status Damage(std::string_view place) const;

 private:
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(),
                                                       archive_read_free};
  size_t left_ = kMaxRecordingSize;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_ARCHIVE_READER_H_
