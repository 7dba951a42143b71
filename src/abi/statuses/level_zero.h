// The statuses of Level Zero that gputwin reads or gives. The library has no
// function that names them.

#ifndef GPUTWIN_SRC_ABI_STATUSES_LEVEL_ZERO_H_
#define GPUTWIN_SRC_ABI_STATUSES_LEVEL_ZERO_H_

#include "src/abi/status.h"

namespace gputwin::abi::ze {

// clang-format off
inline constexpr Status kStatuses[] = {
    {0, "ZE_RESULT_SUCCESS"},
    {0x78000001, "ZE_RESULT_ERROR_UNINITIALIZED", nullptr, false,
     {code::kRuntimeNoDevice, StartFailure::kExpected, "no driver found a GPU"}},
    {0x78000003, "ZE_RESULT_ERROR_UNSUPPORTED_FEATURE"},
    {0x78000004, "ZE_RESULT_ERROR_INVALID_ARGUMENT"},
};
// clang-format on

}  // namespace gputwin::abi::ze

#endif  // GPUTWIN_SRC_ABI_STATUSES_LEVEL_ZERO_H_
