#ifndef GPUTWIN_SRC_CAPTURE_TEXT_PASTED_TEXT_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_PASTED_TEXT_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Reads what people paste into bug reports (see docs/replay.md). Takes any
// bytes, though best the result of DecodeText. Gives InvalidArgument if it
// recognises nothing.
absl::StatusOr<Snapshot> ParsePastedText(std::string_view text);

// The same for several files of one report.
absl::StatusOr<Snapshot> ParsePastedTexts(std::span<const std::string> texts);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_PASTED_TEXT_H_
