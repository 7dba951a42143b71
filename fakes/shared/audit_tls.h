// With an auditor, glibc fixes the size of each thread's storage before it has
// seen a program's libraries. One with large thread-local variables, such as
// jemalloc or ThreadSanitizer, would then fail to load.

#ifndef GPUTWIN_FAKES_SHARED_AUDIT_TLS_H_
#define GPUTWIN_FAKES_SHARED_AUDIT_TLS_H_

#include <link.h>

namespace gputwin::fake {

// Takes each library that a program starts with, before any of its code has
// run. If the storage is too small, it starts the program again with more.
void MakeRoomForVariablesOf(const link_map& library);

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_AUDIT_TLS_H_
