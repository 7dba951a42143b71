// What `gputwin targets` prints.

#ifndef GPUTWIN_SRC_REPORT_TARGETS_REPORT_H_
#define GPUTWIN_SRC_REPORT_TARGETS_REPORT_H_

#include <string>

#include "src/check/build_targets.h"

namespace gputwin {

// Every known target, with its features and family.
std::string TargetTableText(bool colour);
std::string TargetTableJson();

// The text is one --offload-arch flag for each vendor, a line each.
std::string CoverText(const Cover& cover);
std::string CoverJson(const Cover& cover);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_TARGETS_REPORT_H_
