#include "src/capture/places.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "src/base/text.h"

namespace gputwin {}  // namespace gputwin
