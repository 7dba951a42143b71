// libze_loader.

#include "src/abi/level_zero.h"

#include "fakes/shared/library.h"

namespace gputwin::fake {
namespace {

// Each makes its handle from some others and a description.
int CreateThird(Word, Word, Word* handle) {
  return Give(abi::kSuccess, handle, NewHandle());
}
int CreateFourth(Word, Word, Word, Word* handle) {
  return CreateThird(0, 0, handle);
}
int CreateFifth(Word, Word, Word, Word, Word* handle) {
  return CreateThird(0, 0, handle);
}

// clang-format off
constexpr std::string_view kInert[] = {
    "zeCommandListClose", "zeCommandListDestroy", "zeCommandListReset",
    "zeCommandQueueDestroy", "zeCommandQueueSynchronize", "zeContextDestroy",
    "zeEventDestroy", "zeEventHostReset", "zeEventHostSignal", "zeEventHostSynchronize",
    "zeEventPoolDestroy", "zeEventQueryStatus"};
// clang-format on

Interface::Functions Functions() {
  return {
      {"zeCommandListCreate", CreateFourth},
      {"zeCommandListCreateImmediate", CreateFourth},
      {"zeCommandQueueCreate", CreateFourth},
      {"zeContextCreate", CreateThird},
      {"zeEventCreate", CreateThird},
      {"zeEventPoolCreate", CreateFifth},
  };
}

}  // namespace

const Interface& ThisLibrary() {
  static const auto& kInterface =
      *new Interface{ApiOf(abi::ze::kLibrary), {Functions()}, kInert};
  return kInterface;
}

}  // namespace gputwin::fake
