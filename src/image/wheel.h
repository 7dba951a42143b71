// Finds the device code in a Python wheel, or any other zip file.

#ifndef GPUTWIN_SRC_IMAGE_WHEEL_H_
#define GPUTWIN_SRC_IMAGE_WHEEL_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "src/image/image.h"

namespace gputwin {

// Whether a file that starts with `head` is a zip file.
bool IsWheel(std::string_view head);

// Calls `visit` with ScanBinary's result for each member that is a binary, or
// with the error of a member that cannot be read. Names may be any bytes, and
// offsets count from the start of the member. One member at a time is held in
// memory.
//
// Takes any bytes. Returns an error, with the offset, if the list of members
// is damaged or they expand past a limit.
absl::Status ScanWheel(
    std::string_view bytes,
    absl::FunctionRef<void(const std::string& name, absl::StatusOr<Units>)>
        visit);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_IMAGE_WHEEL_H_
