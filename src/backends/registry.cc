#include <algorithm>

#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/hsa.h"
#include "src/abi/level_zero.h"
#include "src/abi/nvml.h"
#include "src/backends/backend.h"

namespace gputwin {
namespace {

constexpr Backend kBackends[] = {
    {"kfd", Vendor::kAmd, ReadKfd},
    {"hsa", Vendor::kAmd, nullptr, AskHsa, &abi::hsa::kLibrary},
    {"hip", Vendor::kAmd, nullptr, AskHip, &abi::hip::kLibrary},
    {"cuda", Vendor::kNvidia, nullptr, AskCuda, &abi::cuda::kLibrary},
    {"nvml", Vendor::kNvidia, nullptr, AskNvml, &abi::nvml::kLibrary},
    {"level_zero", Vendor::kIntel, nullptr, AskLevelZero, &abi::ze::kLibrary},
    {"pci", std::nullopt, ReadPci},
};

}  // namespace

std::span<const Backend> Backends() { return kBackends; }

bool HasFault(const ProbeResult& result) {
  return std::ranges::any_of(result.findings, [](const Finding& finding) {
    return finding.code != code::kPropertyUnreadable;
  });
}

const Backend* FindBackend(std::string_view name) {
  const Backend* found = std::ranges::find(kBackends, name, &Backend::name);
  return found == std::end(kBackends) ? nullptr : found;
}

}  // namespace gputwin
