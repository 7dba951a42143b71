// nvidia-smi's --query-gpu and --query-compute-apps.

#ifndef GPUTWIN_FAKES_TOOLS_SMI_CSV_H_
#define GPUTWIN_FAKES_TOOLS_SMI_CSV_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "fakes/tools/smi_device.h"

namespace gputwin {

struct SmiCsvStyle {
  bool has_header = true;
  bool has_units = true;
};

// Each error's message is the original's.

// Reads "csv,noheader,nounits".
absl::StatusOr<SmiCsvStyle> ParseSmiCsvStyle(std::string_view format);

// `names` are those of fields, between commas.
absl::StatusOr<std::string> SmiGpuCsv(std::string_view names, SmiCsvStyle style,
                                      std::span<const SmiDevice> gpus);
absl::StatusOr<std::string> SmiProcessCsv(std::string_view names,
                                          SmiCsvStyle style,
                                          std::span<const SmiDevice> gpus);

// The fields of each, in the original's layout, from which programs take them.
std::string SmiGpuCsvHelp();
std::string SmiProcessCsvHelp();

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_TOOLS_SMI_CSV_H_
