// Keeps of a machine's settings only those that are known to affect GPUs.

#ifndef GPUTWIN_SRC_CAPTURE_REDACTION_SETTINGS_H_
#define GPUTWIN_SRC_CAPTURE_REDACTION_SETTINGS_H_

#include <string>
#include <string_view>

#include "src/capture/redaction/names.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Each of these takes part in the two passes of `names`.

void RedactVariables(StringMap<std::string>& variables, Names& names);

// The content of /proc/cmdline.
std::string RedactKernelOptions(std::string_view options, Names& names);

// The content of a file in /etc/modprobe.d.
std::string RedactModuleOptions(std::string_view options, Names& names);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_REDACTION_SETTINGS_H_
