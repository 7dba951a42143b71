// Answers a call of a vendor library's function by its row.

#ifndef GPUTWIN_FAKES_RUNTIMES_SERVE_ROW_H_
#define GPUTWIN_FAKES_RUNTIMES_SERVE_ROW_H_

#include <cstdint>

#include "fakes/runtimes/runtime.h"

namespace gputwin::fake {

// A handle of pointer size. It is never null, and has an ISA's or a pool's
// number in its upper half. A handle that is an int is the index itself.
constexpr abi::Word HandleOf(uint64_t index, uint64_t part = 0) {
  return part << 32 | (index + 1);
}
constexpr int64_t IndexOf(abi::Word handle) {
  return static_cast<int64_t>(handle - 1);
}
constexpr abi::Word OwnerOf(abi::Word part) { return part & UINT32_MAX; }
constexpr uint64_t PartOf(abi::Word part) { return part >> 32; }

// Does what the function does with these arguments. Returns its status, or the
// address of its text.
abi::Word ServeRow(Runtime& runtime, const abi::Row& row,
                   const abi::Words& words);

// The same for a row that has a name, from hand-written code.
template <typename... Arguments>
int ServeQuery(const abi::VendorLibrary& library, const abi::Row& row,
               Arguments... arguments) {
  return static_cast<int>(
      ServeRow(ActiveRuntime(library), row, {(abi::Word)arguments...}));
}

// Of a text attribute that has no fixed size, with its NUL. The caller asks for
// this size first.
size_t SizeOfText(const Answer& answer);

// Fills a struct of Level Zero, but keeps the type tag and the chain that the
// caller set.
void FillTagged(void* out, size_t size, std::string_view bytes);

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_RUNTIMES_SERVE_ROW_H_
