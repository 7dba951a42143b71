#include "src/backends/runtime_session.h"

#include <cstring>

#include "src/backends/wire.h"
#include "src/base/text.h"

namespace gputwin {

void* RuntimeSession::Enter(const char* function) {
  if (function != announced_) {
    output_.Write(wire::Calling(function));
    announced_ = function;
    address_ = loaded_.Symbol(function);
  }
  return address_;
}

int RuntimeSession::Leave(const char* function, int status) {
  if (!options_.trace) return status;
  if (status == kMissingSymbol || status == abi::kNotRecorded) {
    Trace(Cat(function, status == kMissingSymbol ? " is not exported"
                                                 : " is not recorded"));
  } else {
    Trace(Cat(function, " returned ", status));
  }
  return status;
}

int RuntimeSession::Ask(const abi::Question& question, abi::Word object) {
  abi::Word peer = 0;
  if (question.row->Find(abi::Argument::Role::kPeer) != nullptr) {
    const abi::Question get =
        abi::QuestionOf(*library_.Find(abi::Row::Use::kHandle));
    const int status = AskWithPeer(get, *question.selector, 0);
    peer = abi::NumberIn(get.Result(buffer_));
    if (status != abi::kSuccess || peer == object)
      return library_.refusals.invalid_device;
  }
  return AskWithPeer(question, object, peer);
}

int RuntimeSession::AskWithPeer(const abi::Question& question, abi::Word object,
                                abi::Word peer) {
  void* function = Enter(question.row->name);
  return Leave(question.row->name,
               function == nullptr
                   ? kMissingSymbol
                   : question.Ask(function, object, buffer_, peer));
}

const char* RuntimeSession::TextOfStatus(int status) {
  const abi::Row* row = library_.Find(abi::Row::Use::kStatusText);
  void* function = row == nullptr ? nullptr : Enter(row->name);
  if (function == nullptr) return nullptr;
  const char* text = nullptr;
  const int outcome = abi::AskStatusText(*row, function, status, text);
  if (row->argument_count > 1) Leave(row->name, outcome);
  return outcome == abi::kSuccess ? text : nullptr;
}

Finding RuntimeSession::Failure(std::string_view function, int status,
                                const char* explanation) {
  const std::string subject(function);
  if (status == abi::kNotRecorded)
    return {code::kNotRecorded, subject, "not recorded", Severity::kNote};
  if (status == kMissingSymbol) {
    return {code::kRuntimeSymbolMissing, subject,
            "the library does not export it"};
  }
  // HSA and Level Zero number their errors in hexadecimal.
  std::string message = status >= 0x1000 ? Cat("error 0x", HexDigits(status))
                                         : Cat("error ", status);
  if (const char* words =
          explanation != nullptr ? explanation : TextOfStatus(status)) {
    message =
        Cat(std::string_view(words, strnlen(words, 512)), " (", message, ")");
  }
  return {code::kRuntimeError, subject, message, Severity::kWarning, status};
}

bool RuntimeSession::SucceededOrReport(std::string_view function, int status) {
  if (status != abi::kSuccess) Report(Failure(function, status));
  return status == abi::kSuccess;
}

bool RuntimeSession::StartedOrReport(std::string_view function, int status) {
  const abi::Status* known = library_.FindStatus(status);
  if (known == nullptr || status == abi::kSuccess)
    return SucceededOrReport(function, status);
  const abi::StartFailure& meaning = known->at_start;
  Finding failure = Failure(function, status, meaning.explanation);
  failure.code = meaning.code;
  if (meaning.kind != abi::StartFailure::kFault)
    failure.severity = Severity::kNote;
  if (meaning.kind == abi::StartFailure::kNoGpu) ReportAnswered();
  Report(failure);
  return false;
}

bool RuntimeSession::SucceededOrNote(std::string_view function, int status) {
  if (status != abi::kSuccess && status != abi::kNotRecorded) {
    Report(Finding{code::kPropertyUnreadable, std::string(function),
                   Failure(function, status).message, Severity::kNote});
  }
  return status == abi::kSuccess;
}

bool RuntimeSession::IsPlausibleCount(std::string_view function,
                                      int64_t count) {
  if (count >= 0 && count <= static_cast<int64_t>(abi::kMaxCount)) return true;
  Report(Finding{code::kRuntimeBadAnswer, std::string(function),
                 Cat("it counts ", count)});
  return false;
}

void RuntimeSession::Report(const Finding& finding) {
  output_.Write(wire::Encode(finding));
}
void RuntimeSession::Report(const Device& device) {
  output_.Write(wire::Encode(device));
}
void RuntimeSession::ReportOtherAgent(const Facts& facts) {
  output_.Write(wire::Encode(wire::kAgent, facts));
}
void RuntimeSession::ReportPackedAgent(std::string_view bytes) {
  output_.Write(wire::Encode(wire::kPackedAgent, bytes));
}
void RuntimeSession::ReportSystem(const Facts& facts) {
  output_.Write(wire::Encode(wire::kSystem, facts));
}
void RuntimeSession::ReportAnswered() {
  output_.Write(wire::Encode(wire::kAnswered, ""));
}

void RuntimeSession::Trace(std::string_view step) {
  if (options_.trace) output_.Write(wire::Encode(wire::kStep, step));
}

}  // namespace gputwin
