#include "fakes/runtimes/runtime.h"

#include <cstring>

#include "src/snapshot/symbols.h"

namespace gputwin::fake {

int Reply::Bytes(void* out, size_t size) const {
  return Write(out, [&] {
    std::memset(out, 0, size);
    answer_->data.copy(static_cast<char*>(out), size);
  });
}

Runtime::Runtime(const abi::VendorLibrary& library,
                 const StringMap<LibraryRecord>& libraries,
                 const StringMap<std::string>& variables, Embedding& embedding)
    : library_(library),
      record_(libraries.find(library.id)->second),
      embedding_(embedding),
      view_(ViewOf(library, libraries, variables)) {}

bool Runtime::Exports(std::string_view function) const {
  return !LacksSymbol(record_, function);
}

void Runtime::Load() {
  for (const Answers* answers : {&record_.faults, view_.answers}) {
    const Answer* answer = FindAnswer(*answers, "dlopen");
    if (answer != nullptr && answer->ending != Answer::Ending::kReturned)
      embedding_.End(*answer);
  }
}

bool Runtime::Stop() {
  int starts = starts_;
  while (starts > 0 && !starts_.compare_exchange_weak(starts, starts - 1)) {
  }
  return starts > 0;
}

Reply Runtime::Serve(std::string_view function, const Answer* answer,
                     int otherwise) {
  embedding_.Trace(function);
  if (const Answer* fault = FindAnswer(record_.faults, function))
    answer = fault;
  if (answer == nullptr)
    return {nullptr, otherwise, library_.refusals.invalid_argument};
  if (answer->ending != Answer::Ending::kReturned) embedding_.End(*answer);
  return {answer, static_cast<int>(answer->status),
          library_.refusals.invalid_argument};
}

Reply Runtime::LookUp(std::string_view function, std::optional<int64_t> device,
                      std::string_view query, int otherwise) {
  if (device && (*device < 0 || *device >= std::ssize(view_.devices)))
    return Refuse(function, library_.refusals.invalid_device);
  const Answers& answers = device ? *view_.devices[*device] : *view_.answers;
  return Serve(function, FindAnswer(answers, query.empty() ? function : query),
               otherwise);
}

Reply Runtime::Ask(std::string_view function, std::optional<int64_t> device,
                   std::string_view query) {
  return LookUp(function, device, query,
                embedding_.NotRecorded(library_.refusals.not_supported));
}

Reply Runtime::SucceedByDefault(std::string_view function,
                                std::optional<int64_t> device,
                                std::string_view query) {
  return LookUp(function, device, query, abi::kSuccess);
}

Reply Runtime::Refuse(std::string_view function, int status) {
  return Serve(function, nullptr, status);
}

}  // namespace gputwin::fake
