// What a record tells about the functions that its library exports.

#ifndef GPUTWIN_SRC_SNAPSHOT_SYMBOLS_H_
#define GPUTWIN_SRC_SNAPSHOT_SYMBOLS_H_

#include <string_view>

#include "src/snapshot/snapshot.h"

namespace gputwin {

// Whether the function was looked for and not found. A recording that is older
// than gputwin's use of a function says nothing about it.
bool LacksSymbol(const LibraryRecord& library, std::string_view function);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_SNAPSHOT_SYMBOLS_H_
