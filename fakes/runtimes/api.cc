#include "fakes/runtimes/api.h"

#include <algorithm>
#include <utility>

#include "src/abi/cuda.h"
#include "src/abi/hip.h"
#include "src/abi/hsa.h"
#include "src/abi/level_zero.h"
#include "src/abi/nvml.h"

namespace gputwin::fake {
namespace {

using abi::Word;

// A row has at most five arguments, each an integer or a pointer. Every
// supported processor passes those as whole words, so one signature serves all.
template <const abi::VendorLibrary& kLibrary, size_t kRow>
Word RowFunction(Word a, Word b, Word c, Word d, Word e) {
  return ServeRow(ActiveRuntime(kLibrary), kLibrary.rows[kRow],
                  {a, b, c, d, e});
}

template <const abi::VendorLibrary& kLibrary>
Api NewApi(std::vector<Api::Export> by_hand = {}) {
  Api api{kLibrary, std::move(by_hand)};
  const auto add = [&api](const char* name, auto* function) {
    if (api.Find(name) == nullptr)
      api.exports.emplace_back(name, reinterpret_cast<void*>(function));
  };
  [&]<size_t... kRow>(std::index_sequence<kRow...>) {
    (add(kLibrary.rows[kRow].name, RowFunction<kLibrary, kRow>), ...);
  }(std::make_index_sequence<kLibrary.rows.size()>());
  return api;
}

}  // namespace

void* Api::Find(std::string_view name) const {
  const auto found = std::ranges::find(exports, name, &Export::name);
  return found == exports.end() ? nullptr : found->address;
}

std::span<const Api> Apis() {
  // Never destroyed: programs call their runtimes from exit handlers.
  static const auto& kApis = *new std::vector<Api>{
      NewApi<abi::hip::kLibrary>(HipFunctions()),
      NewApi<abi::hsa::kLibrary>(HsaFunctions()), NewApi<abi::cuda::kLibrary>(),
      NewApi<abi::nvml::kLibrary>(NvmlFunctions()),
      NewApi<abi::ze::kLibrary>(LevelZeroFunctions())};
  return kApis;
}

const Api& ApiOf(const abi::VendorLibrary& library) {
  return *std::ranges::find(Apis(), library.id,
                            [](const Api& api) { return api.library.id; });
}

}  // namespace gputwin::fake
