// The views of `gputwin doctor`.

#ifndef GPUTWIN_SRC_REPORT_DOCTOR_REPORT_H_
#define GPUTWIN_SRC_REPORT_DOCTOR_REPORT_H_

#include <string>
#include <string_view>

#include "src/doctor/doctor.h"

namespace gputwin {

std::string DoctorText(const DoctorReport& report, bool colour);

// For a bug report. Text from the machine stands only inside code blocks.
std::string DoctorMarkdown(const DoctorReport& report,
                           std::string_view version);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_DOCTOR_REPORT_H_
