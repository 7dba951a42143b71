#include "src/abi/registry.h"

#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/hsa.h"
#include "src/abi/level_zero.h"
#include "src/abi/nvml.h"
#include "src/base/text.h"

namespace gputwin::abi {
namespace {

constexpr const VendorLibrary* kLibraries[] = {&hip::kLibrary, &hsa::kLibrary,
                                               &cuda::kLibrary, &nvml::kLibrary,
                                               &ze::kLibrary};

}  // namespace

std::span<const VendorLibrary* const> Libraries() { return kLibraries; }

const VendorLibrary* FindLibrary(std::string_view id) {
  const auto* found = std::ranges::find(kLibraries, id, &VendorLibrary::id);
  return found == std::end(kLibraries) ? nullptr : *found;
}

std::string LibraryIds() {
  std::string text;
  for (const VendorLibrary* library : kLibraries) {
    const bool is_last = library == Libraries().back();
    Append(text, text.empty() ? "" : is_last ? " or " : ", ", library->id);
  }
  return text;
}

}  // namespace gputwin::abi
