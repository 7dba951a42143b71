// The views of `gputwin doctor`.

#ifndef GPUTWIN_SRC_REPORT_DOCTOR_REPORT_H_
#define GPUTWIN_SRC_REPORT_DOCTOR_REPORT_H_

#include <string>
#include <vector>

#include "src/doctor/doctor.h"

namespace gputwin {

struct DoctorReport {
  // The number of root causes that are errors or warnings.
  size_t Problems() const;

  const Inventory& inventory;
  std::vector<Diagnosis> diagnoses;
  std::vector<std::vector<LinkState>> chains;  // One for each device.
};

std::string DoctorText(const DoctorReport& report, bool colour);

// For a bug report. Text from the machine stands only inside code blocks.
std::string DoctorMarkdown(const DoctorReport& report,
                           std::string_view version);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_DOCTOR_REPORT_H_
