#include "src/abi/nvml.h"

#include <vector>

#include "src/capture/libraries/sweeps.h"
#include "src/snapshot/answers.h"

namespace gputwin {
namespace {

namespace nvml = abi::nvml;

// Records the list that `ask` gives, and returns it.
std::vector<unsigned> RecordList(
    CallRecorder& recorder, int device, const char* function,
    const std::string& query,
    absl::FunctionRef<int(unsigned*, unsigned*)> ask) {
  std::vector<unsigned> list(abi::kMaxCount);
  const bool answered = recorder.Record(device, function, query, [&] {
    auto count = static_cast<unsigned>(list.size());
    const int status = ask(&count, list.data());
    list.resize(std::min<size_t>(count, list.size()));
    return status == abi::kSuccess ? AnswerOfClocks(list)
                                   : Answer::Status(status);
  });
  if (!answered) list.clear();
  return list;
}

}  // namespace

void SweepClockLists(CallRecorder& recorder, int device, abi::Word handle) {
  auto* const gpu = reinterpret_cast<nvml::Device>(handle);
  const char* name = nvml::kListMemoryClocks.name;
  const std::vector<unsigned> clocks = RecordList(
      recorder, device, name, name, [&](unsigned* count, unsigned* out) {
        return recorder.Call(nvml::kListMemoryClocks, gpu, count, out);
      });
  name = nvml::kListGraphicsClocks.name;
  for (const unsigned memory : clocks) {
    RecordList(recorder, device, name, Query(name, memory),
               [&](unsigned* count, unsigned* out) {
                 return recorder.Call(nvml::kListGraphicsClocks, gpu, memory,
                                      count, out);
               });
  }
}

}  // namespace gputwin
