// How a shared fake's exported functions reach their code.

#ifndef GPUTWIN_FAKES_SHARED_DISPATCH_H_
#define GPUTWIN_FAKES_SHARED_DISPATCH_H_

#include <cstdint>

namespace gputwin::fake {

// Every function that does anything here takes at most eight integers or
// pointers, and returns one. On x86-64 and AArch64 each of those fills a whole
// register or stack slot, so one signature can forward them all.
using Word = uintptr_t;

Word Dispatch(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h,
              const char* name);

#define GPUTWIN_EXPORT(name)                                                   \
  extern "C" Word name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, \
                       Word h) {                                               \
    return Dispatch(a, b, c, d, e, f, g, h, #name);                            \
  }

// The number at the end of this library's soname.
extern const int kSonameVersion;

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_DISPATCH_H_
