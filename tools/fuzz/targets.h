// One fuzz target for each parser. The seeds of each are in testdata/fuzz/NAME.

#ifndef GPUTWIN_TOOLS_FUZZ_TARGETS_H_
#define GPUTWIN_TOOLS_FUZZ_TARGETS_H_

#include <span>
#include <string_view>

namespace gputwin {

struct FuzzTarget {
  std::string_view name;
  // Takes any bytes, and aborts if the parser breaks a promise. Returns whether
  // the parser accepted them.
  bool (*run)(std::string_view bytes);
};

std::span<const FuzzTarget> FuzzTargets();

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_FUZZ_TARGETS_H_
