// The capture file: a Snapshot as JSON. See docs/capture-format.md.

#ifndef GPUTWIN_SRC_CAPTURE_FORMAT_H_
#define GPUTWIN_SRC_CAPTURE_FORMAT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

inline constexpr std::string_view kCaptureFormat = "gputwin-capture";
// Rises only when an older reader would misread a file, not for a new key.
inline constexpr uint64_t kCaptureVersion = 1;

// Equal snapshots give equal bytes, and ParseCapture gives the snapshot back.
std::string WriteCapture(const Snapshot& snapshot);

// Takes any bytes. Unknown keys are ignored, a newer version is refused, and an
// error names the line or the key.
absl::StatusOr<Snapshot> ParseCapture(std::string_view text);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_FORMAT_H_
