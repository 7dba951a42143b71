#ifndef GPUTWIN_FAKES_MACHINES_FILES_H_
#define GPUTWIN_FAKES_MACHINES_FILES_H_

#include <string_view>

namespace gputwin::builder {

// The files of this folder as one text, in which each follows a line with "@"
// and its name.
extern const std::string_view kAllFiles;

}  // namespace gputwin::builder

#endif  // GPUTWIN_FAKES_MACHINES_FILES_H_
