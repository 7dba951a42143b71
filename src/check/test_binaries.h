// Binaries for tests, written as values.

#ifndef GPUTWIN_SRC_CHECK_TEST_BINARIES_H_
#define GPUTWIN_SRC_CHECK_TEST_BINARIES_H_

#include <string>
#include <vector>

#include "src/check/binary.h"

namespace gputwin {

inline Code AmdCode(std::string target, int version = 5) {
  return {Code::Kind::kCodeObject, Vendor::kAmd, std::move(target), version};
}
inline Code Cubin(std::string target) {
  return {Code::Kind::kCubin, Vendor::kNvidia, std::move(target)};
}
inline Code Ptx(std::string target, PtxVersion version) {
  return {Code::Kind::kPtx, Vendor::kNvidia, std::move(target), 0, 0, version};
}

inline Unit UnitOf(Code code) { return {.images = {{std::move(code)}}}; }

// A program named "app", in /home/app, with one image.
inline Binary ProgramOf(Code code, std::vector<std::string> needed = {}) {
  return {"app", {UnitOf(std::move(code))}, {std::move(needed)}, "/home/app"};
}

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CHECK_TEST_BINARIES_H_
