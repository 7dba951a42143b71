#ifndef GPUTWIN_SRC_ABI_STATUS_H_
#define GPUTWIN_SRC_ABI_STATUS_H_

#include "src/base/names.h"

namespace gputwin::abi {

// What it means that a library returns a status as it starts.
struct StartFailure {
  enum Kind {
    kFault,     // It is reported as a warning.
    kExpected,  // Healthy machines give it too, so it is only a note.
    kNoGpu,     // The same, and it is an answer: there are no GPUs.
  };

  FindingCode code = code::kRuntimeError;
  Kind kind = kFault;
  // Said in place of the library's own text.
  const char* explanation = nullptr;
};

inline constexpr bool kAlwaysCaptured = true;

// A value that a library's functions return.
struct Status {
  int number;
  const char* name;
  const char* text = nullptr;  // Null if the name serves as the text.
  // A capture has the library's own text for these, and for those that it met.
  bool always_captured = false;
  StartFailure at_start = {};
};

}  // namespace gputwin::abi

#endif  // GPUTWIN_SRC_ABI_STATUS_H_
