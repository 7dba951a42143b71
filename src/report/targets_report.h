// What `gputwin targets` prints.

#ifndef GPUTWIN_SRC_REPORT_TARGETS_REPORT_H_
#define GPUTWIN_SRC_REPORT_TARGETS_REPORT_H_

#include <span>
#include <string>

#include "src/target/compatibility.h"

namespace gputwin {

// Every known target, with its features and family.
std::string TargetTableText(bool colour);
std::string TargetTableJson();

// The fewest targets that cover `gpus`. The text is one --offload-arch flag for
// each vendor, a line each.
std::string CoverText(std::span<const GpuTarget> gpus);
std::string CoverJson(std::span<const GpuTarget> gpus);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_TARGETS_REPORT_H_
