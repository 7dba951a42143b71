// Makes a recording whole enough to run programs on.

#ifndef GPUTWIN_FAKES_FILL_IN_H_
#define GPUTWIN_FAKES_FILL_IN_H_

#include <string>

#include "src/snapshot/snapshot.h"

namespace gputwin {

// Models what the snapshot does not record, from each product's file, and gives
// a GPU without readings those of an idle one. What is recorded stays, a
// failure included. Returns a sentence that says so, or "" if nothing was added
// or the whole machine is modelled.
std::string FillIn(Snapshot& snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_FILL_IN_H_
