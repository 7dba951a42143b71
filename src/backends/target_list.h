// A list of targets in a file, with which an administrator tells
// rocm_agent_enumerator what to answer on a machine without GPUs.

#ifndef GPUTWIN_SRC_BACKENDS_TARGET_LIST_H_
#define GPUTWIN_SRC_BACKENDS_TARGET_LIST_H_

#include <string>
#include <string_view>

#include "src/device/device.h"

namespace gputwin {

// Reads AMD targets, in either case, without their features. A line may hold
// several, between spaces, commas or semicolons. Blank lines, comments after
// '#', CRLF, a byte order mark and UTF-16 change nothing. A word that stands
// for a target and is none is left out, and an unknown processor is kept; each
// gets a finding with `path` and its line.
// "gfx000", which stands for the CPU in old lists, is passed over.
ProbeResult ParseTargetList(std::string_view text, const std::string& path);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_TARGET_LIST_H_
