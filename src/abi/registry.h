// The vendor libraries that gputwin asks, captures and fakes.

#ifndef GPUTWIN_SRC_ABI_REGISTRY_H_
#define GPUTWIN_SRC_ABI_REGISTRY_H_

#include <span>
#include <string>
#include <string_view>

#include "src/abi/library.h"

namespace gputwin::abi {

std::span<const VendorLibrary* const> Libraries();

// Null if no library has that id.
const VendorLibrary* FindLibrary(std::string_view id);

// For messages: "hip, hsa, cuda, nvml or level_zero".
std::string LibraryIds();

}  // namespace gputwin::abi

#endif  // GPUTWIN_SRC_ABI_REGISTRY_H_
