// libhsa-runtime64.

#include "src/abi/hsa.h"

#include "fakes/shared/library.h"
#include "src/abi/hsa_extras.h"

namespace gputwin::fake {
namespace {

namespace hsa = abi::hsa;

int Ready() {
  return ActiveRuntime(hsa::kLibrary).is_ready() ? abi::kSuccess
                                                 : hsa::kNotInitialized;
}

// An agent's ISA is the first that it lists; the snapshot keeps no handles.
int AgentGetInfo(hsa::Handle agent, int id, void* value) {
  if (id != hsa::kAgentIsa)
    return Discover(hsa::kAgentGetInfo, agent, id, value);
  if (value == nullptr) return hsa::kInvalidArgument;
  constexpr int kFound = -1;
  const hsa::Visitor keep = [](hsa::Handle isa, void* out) {
    *static_cast<hsa::Handle*>(out) = isa;
    return kFound;
  };
  *static_cast<hsa::Handle*>(value) = {};  // A CPU has none.
  const int status = Discover(hsa::kIterateIsas, agent, keep, value);
  return status == kFound ? abi::kSuccess : status;
}

int CreateQueue(Word, uint32_t size, uint32_t type, void*, void*, uint32_t,
                uint32_t, hsa::Queue** queue) {
  return Reply(nullptr, Ready(), hsa::kInvalidArgument)
      .Write(static_cast<void*>(queue), [&] {
        *queue = new hsa::Queue{.type = type,
                                .doorbell_signal = NewHandle(),
                                .size = size,
                                .id = NewHandle()};
      });
}

int DestroyQueue(const hsa::Queue* queue) {
  if (queue == nullptr) return hsa::kInvalidArgument;
  delete queue;
  return abi::kSuccess;
}

int CreateSignal(int64_t, uint32_t, const void*, Word* signal) {
  return Give(Ready(), signal, NewHandle());
}
int CreateAmdSignal(int64_t, uint32_t, const void*, uint64_t, Word* signal) {
  return Give(Ready(), signal, NewHandle());
}

constexpr std::string_view kInert[] = {"hsa_amd_profiling_set_profiler_enabled",
                                       "hsa_amd_register_system_event_handler",
                                       "hsa_queue_inactivate",
                                       "hsa_signal_destroy"};

// Operations on signals and queue indices give values, not statuses. ROCr has
// no status for "not supported".
int Otherwise(std::string_view name) {
  return (name.starts_with("hsa_signal_") &&
          !name.starts_with("hsa_signal_group_")) ||
                 name.starts_with("hsa_queue_")
             ? 0
             : hsa::kError;
}

Interface::Functions Functions() {
  return {
      {hsa::kAgentGetInfo.name, AgentGetInfo},
      {"hsa_amd_signal_create", CreateAmdSignal},
      {"hsa_queue_create", CreateQueue},
      {"hsa_queue_destroy", DestroyQueue},
      {"hsa_signal_create", CreateSignal},
  };
}

}  // namespace

const Interface& ThisLibrary() {
  static const auto& kInterface = *new Interface{
      ApiOf(hsa::kLibrary), {Functions()}, kInert, {}, Ready, Otherwise};
  return kInterface;
}

}  // namespace gputwin::fake
