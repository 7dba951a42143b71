// A list of targets in a file, with which an administrator tells
// rocm_agent_enumerator what to answer on a machine without GPUs.

#ifndef GPUTWIN_SRC_BACKENDS_TARGET_LIST_H_
#define GPUTWIN_SRC_BACKENDS_TARGET_LIST_H_

#include <string>
#include <string_view>

#include "src/device/device.h"

namespace gputwin {

// Reads one AMD target from the start of each line, in either case, without its
// features. Blank lines, comments after '#', CRLF, a byte order mark and UTF-16
// change nothing. A line that starts with no target is left out, and one whose
// processor is unknown is kept; each gets a finding with `path` and its line.
// "gfx000", which stands for the CPU in old lists, is passed over.
ProbeResult ParseTargetList(std::string_view text, const std::string& path);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_TARGET_LIST_H_
