#include "fakes/runtimes/runtime.h"

#include <algorithm>
#include <cstring>

#include "src/snapshot/symbols.h"

namespace gputwin::fake {

int Reply::Text(char* out, size_t size) const {
  return Write(size == 0 ? nullptr : out,
               [&] { out[answer_->data.copy(out, size - 1)] = '\0'; });
}

int Reply::Text(const char** out) const {
  return Write(static_cast<const void*>(out),
               [&] { *out = answer_->data.c_str(); });
}

int Reply::Bytes(void* out, size_t size) const {
  return Write(out, [&] {
    std::memset(out, 0, size);
    answer_->data.copy(static_cast<char*>(out), size);
  });
}

Runtime::Runtime(const Api& api, const StringMap<LibraryRecord>& libraries,
                 const StringMap<std::string>& variables, Embedding& embedding)
    : api_(api),
      record_(libraries.find(api.library.id)->second),
      embedding_(embedding),
      view_(ViewOf(api.library.id, libraries, variables)) {}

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
  if (answer == nullptr) return {nullptr, otherwise, api_.invalid_argument};
  if (answer->ending != Answer::Ending::kReturned) embedding_.End(*answer);
  return {answer, static_cast<int>(answer->status), api_.invalid_argument};
}

const Answers* Runtime::DeviceAt(int64_t device) const {
  return device >= 0 && device < std::ssize(view_.devices)
             ? view_.devices[device]
             : nullptr;
}

Reply Runtime::Ask(std::string_view function, std::string_view query) {
  return Serve(function,
               FindAnswer(*view_.answers, query.empty() ? function : query),
               embedding_.NotRecorded(api_.unanswerable));
}

Reply Runtime::AskDevice(std::string_view function, int64_t device,
                         std::string_view query) {
  const Answers* answers = DeviceAt(device);
  if (answers == nullptr) return Refuse(function, api_.invalid_device);
  return Serve(function, FindAnswer(*answers, query.empty() ? function : query),
               embedding_.NotRecorded(api_.unanswerable));
}

Reply Runtime::Check(std::string_view function, std::optional<int64_t> device,
                     std::string_view query) {
  const Answers* answers = device ? DeviceAt(*device) : view_.answers;
  if (answers == nullptr) return Refuse(function, api_.invalid_device);
  return Serve(function, FindAnswer(*answers, query.empty() ? function : query),
               abi::kSuccess);
}

Reply Runtime::Refuse(std::string_view function, int status) {
  return Serve(function, nullptr, status);
}

}  // namespace gputwin::fake
