// Whether a file's device code runs on a GPU, why not, and what would fix it.

#ifndef GPUTWIN_SRC_CHECK_VERDICT_H_
#define GPUTWIN_SRC_CHECK_VERDICT_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/image/image.h"
#include "src/target/compatibility.h"

namespace gputwin {

struct Verdict {
  Outcome outcome = Outcome::kNoDeviceCode;
  Reason reason = Reason::kNone;
  // The distinct kinds of code that the runtime would load.
  std::vector<Code> chosen;
  // The units that count, and how many of them run. Empty units do not count,
  // nor do another vendor's in a file that has some for this GPU's.
  size_t units = 0;
  size_t units_that_run = 0;
  // The index of the first unit that `reason` is about.
  std::optional<size_t> failing_unit;
  // The reason in words, or what a run depends on. May be empty.
  std::string explanation;
  // The compiler flag that would make it run, such as "--offload-arch=gfx942";
  // empty if none is needed or known.
  std::string flag;
  // That advice in words.
  std::string fix;

  bool Runs() const {
    return outcome == Outcome::kRuns || outcome == Outcome::kRunsByJit;
  }
};

// Looks at the device code alone. JudgeBinary adds what a machine contributes.
Verdict JudgeCode(const Units& units, const GpuTarget& gpu);

// Whether any unit is not empty.
bool HasDeviceCode(const Units& units);

// Stable names for reports, such as "runs-by-jit" and "ptx-too-new".
std::string_view OutcomeName(Outcome outcome);
std::string_view ReasonName(Reason reason);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CHECK_VERDICT_H_
