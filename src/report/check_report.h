// What `gputwin check` prints.

#ifndef GPUTWIN_SRC_REPORT_CHECK_REPORT_H_
#define GPUTWIN_SRC_REPORT_CHECK_REPORT_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "src/image/image.h"
#include "src/image/verdict.h"

namespace gputwin {

// Equal GPUs of one machine.
struct GpuGroup {
  GpuTarget gpu;
  // As the user named it; empty for this one or a --target.
  std::string machine;
  size_t count = 1;
};

// A file, or a member of a wheel.
struct CheckedFile {
  // "PATH" or "PATH(MEMBER)", safe for a terminal.
  std::string Name() const;

  std::string path;
  std::optional<std::string> member;
  absl::StatusOr<Units> units;
  // One for each GPU group. None if the file is unreadable or only listed.
  std::vector<Verdict> verdicts;
};

// The lines for one readable file: its verdicts, or else its images.
std::string CheckText(const CheckedFile& file, std::span<const GpuGroup> gpus);

// The JSON report is written a file at a time: these two go around the
// elements.
std::string CheckJsonStart();
inline constexpr std::string_view kCheckJsonEnd = "\n]}\n";

// One element of the "files" array, on one line. With no GPUs it has the
// images.
std::string CheckJson(const CheckedFile& file, std::span<const GpuGroup> gpus);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_CHECK_REPORT_H_
