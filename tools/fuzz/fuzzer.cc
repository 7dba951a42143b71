// libFuzzer's entry. GPUTWIN_FUZZ_TARGET names the target; see run.sh.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "tools/fuzz/targets.h"

namespace {

const gputwin::FuzzTarget& Chosen() {
  const char* name = std::getenv("GPUTWIN_FUZZ_TARGET");
  const auto targets = gputwin::FuzzTargets();
  const auto found = std::ranges::find(targets, name == nullptr ? "" : name,
                                       &gputwin::FuzzTarget::name);
  if (found != targets.end()) return *found;
  std::fputs(
      "set GPUTWIN_FUZZ_TARGET to the name of a folder in testdata/fuzz\n",
      stderr);
  std::exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const gputwin::FuzzTarget& target = Chosen();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
