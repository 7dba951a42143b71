// Keeps of paths and messages only what a diagnosis needs.

#ifndef GPUTWIN_SRC_CAPTURE_REDACTION_FREE_TEXT_H_
#define GPUTWIN_SRC_CAPTURE_REDACTION_FREE_TEXT_H_

#include <string>
#include <string_view>

#include "src/capture/redaction/names.h"

namespace gputwin {

// What stands for removed words.
inline constexpr std::string_view kRemoved = "REMOVED";

// Each of these takes part in the two passes of `names`.

// Keeps the names that systems and GPU software give, and replaces the others:
// "/scratch/ann/rocm-6.4/lib" gives "/scratch/private/rocm-6.4/lib". Equal
// paths stay equal and distinct ones distinct.
std::string RedactPath(std::string_view path, Names& names);

// The same for a list of paths between colons or semicolons.
std::string RedactPathList(std::string_view list, Names& names);

// For text that anyone may have written: keeps only known words and paths.
std::string KeepKnownWords(std::string_view text, Names& names);

// For text that a GPU library or gputwin wrote. A line stays whole, unless it
// holds an address or a path; then it keeps only known words.
std::string RedactAddresses(std::string_view text, Names& names);

// For a driver's text. The same, and also for a line that names a process or
// identifies a board.
std::string RedactDriverText(std::string_view text, Names& names);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_REDACTION_FREE_TEXT_H_
