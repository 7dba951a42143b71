// Suggests names for a misspelt one.

#ifndef GPUTWIN_SRC_BASE_NEAREST_H_
#define GPUTWIN_SRC_BASE_NEAREST_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gputwin {

// At most three of `names` that are few edits from `word` or contain it, the
// nearest first.
std::vector<std::string> NearestNames(std::string_view word,
                                      std::span<const std::string> names);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BASE_NEAREST_H_
