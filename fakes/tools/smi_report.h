// nvidia-smi -q, as text and as XML.

#ifndef GPUTWIN_FAKES_TOOLS_SMI_REPORT_H_
#define GPUTWIN_FAKES_TOOLS_SMI_REPORT_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "fakes/tools/smi_device.h"

namespace gputwin {

// `sections` is the value of -d, such as "MEMORY,power", or empty for the whole
// report. The error for an unknown one has the original's message.
absl::StatusOr<std::string> SmiReport(const SmiDriver& driver,
                                      std::span<const SmiDevice> gpus,
                                      std::string_view sections);

std::string SmiXmlReport(const SmiDriver& driver,
                         std::span<const SmiDevice> gpus);

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_TOOLS_SMI_REPORT_H_
