// The most that a recording may hold; docs/replay.md states the same figures. A
// 64-partition server needs 10,000 files and 5 MB.

#ifndef GPUTWIN_SRC_CAPTURE_LIMITS_H_
#define GPUTWIN_SRC_CAPTURE_LIMITS_H_

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "src/base/text.h"

namespace gputwin {

// Of a file, and of all that it expands to.
inline constexpr size_t kMaxRecordingSize = size_t{256} << 20;
// Of a capture or a pasted text, after expansion.
inline constexpr size_t kMaxTextSize = size_t{64} << 20;
// Files and folders in a dump.
inline constexpr size_t kMaxEntries = 250'000;
// Values in a capture, and lines in a text.
inline constexpr size_t kMaxValues = 2'000'000;
// GPUs, agents or nodes of one source.
inline constexpr size_t kMaxDevices = 4096;
inline constexpr size_t kMaxJsonDepth = 32;
inline constexpr size_t kMaxPathDepth = 64;
// Compressions and archives around one another.
inline constexpr size_t kMaxLayers = 4;

// "more than 4096 devices, which is the limit"
inline absl::Status OverLimit(size_t limit, std::string_view what) {
  return absl::ResourceExhaustedError(
      Cat("more than ", limit, " ", what, ", which is the limit"));
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_LIMITS_H_
