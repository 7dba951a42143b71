#include <algorithm>

#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/hsa.h"
#include "src/abi/level_zero.h"
#include "src/abi/nvml.h"
#include "src/backends/backend.h"
#include "src/backends/row_reader.h"

namespace gputwin {
namespace {

constexpr Backend Asking(const abi::VendorLibrary& library,
                         void (*ask)(RuntimeSession&)) {
  return {library.id, library.vendor, nullptr, ask, &library};
}

constexpr Backend kBackends[] = {
    {source::kKfd, Vendor::kAmd, ReadKfd},
    Asking(abi::hsa::kLibrary, AskHsa),
    Asking(abi::hip::kLibrary, AskHip),
    Asking(abi::cuda::kLibrary, AskByRows),
    Asking(abi::nvml::kLibrary, AskByRows),
    Asking(abi::ze::kLibrary, AskLevelZero),
    {source::kPci, std::nullopt, ReadPci},
};

}  // namespace

std::span<const Backend> Backends() { return kBackends; }

bool HasFault(const ProbeResult& result) {
  return std::ranges::any_of(result.findings, [](const Finding& finding) {
    return finding.code != code::kPropertyUnreadable;
  });
}

bool IsManagementLibrary(std::string_view source) {
  const Backend* backend = FindBackend(source);
  return backend != nullptr && backend->library != nullptr &&
         backend->library->role == abi::VendorLibrary::Role::kManagement;
}

const Backend* FindBackend(std::string_view name) {
  const Backend* found = std::ranges::find(kBackends, name, &Backend::name);
  return found == std::end(kBackends) ? nullptr : found;
}

}  // namespace gputwin
