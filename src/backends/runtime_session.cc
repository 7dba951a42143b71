#include "src/backends/runtime_session.h"

#include <algorithm>
#include <cstring>

#include "src/backends/wire.h"
#include "src/base/text.h"

namespace gputwin {

void* RuntimeSession::Enter(const char* function) {
  if (function != announced_) output_.Write(wire::Calling(function));
  announced_ = function;
  return library_.Symbol(function);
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

Finding RuntimeSession::Failure(std::string_view function, int status) {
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
          explainer_ == nullptr ? nullptr : explainer_(*this, status)) {
    message =
        Cat(std::string_view(words, strnlen(words, 512)), " (", message, ")");
  }
  return {code::kRuntimeError, subject, message, Severity::kWarning, status};
}

bool RuntimeSession::Note(std::string_view function, int status) {
  if (status != abi::kSuccess && status != abi::kNotRecorded) {
    Report(Finding{code::kPropertyUnreadable, std::string(function),
                   Failure(function, status).message, Severity::kNote});
  }
  return status == abi::kSuccess;
}

bool RuntimeSession::IsPlausibleCount(std::string_view function,
                                      int64_t count) {
  if (count >= 0 && count <= static_cast<int64_t>(kMaxCount)) return true;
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
void RuntimeSession::ReportSystem(const Facts& facts) {
  output_.Write(wire::Encode(wire::kSystem, facts));
}
void RuntimeSession::ReportAnswered() {
  output_.Write(wire::Encode(wire::kAnswered, ""));
}

void RuntimeSession::Trace(std::string_view step) {
  if (options_.trace) output_.Write(wire::Encode(wire::kStep, step));
}

char* OutBuffer::Reset() {
  std::fill_n(bytes_.begin(), 2048, '\0');
  return bytes_.data();
}

std::string OutBuffer::Text(size_t offset, size_t size) const {
  const std::string_view text = Bytes(offset, size);
  return std::string(Trim(text.substr(0, text.find('\0'))));
}

uint64_t OutBuffer::Number(size_t offset, size_t size) const {
  uint64_t number = 0;
  std::memcpy(&number, bytes_.data() + offset, size);
  return number;
}

std::optional<std::string> NormalisePciAddress(std::string_view text) {
  std::vector<uint64_t> parts;
  for (const std::string_view part : Split(text, ":.")) {
    const std::optional<uint64_t> number = ParseNumber(part, 16);
    if (!number) return std::nullopt;
    parts.push_back(*number);
  }
  if (parts.size() != 4) return std::nullopt;
  return FormatPciAddress(parts[0], parts[1], parts[2], parts[3]);
}

std::optional<std::string> FormatUuid(std::string_view prefix,
                                      std::string_view bytes) {
  if (bytes.find_first_not_of('\0') == std::string_view::npos)
    return std::nullopt;
  std::string uuid(prefix);
  for (size_t i = 0; i < bytes.size(); ++i) {
    const bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
    Append(uuid, starts_group ? "-" : "",
           HexDigits(static_cast<uint8_t>(bytes[i]), 2));
  }
  return uuid;
}

}  // namespace gputwin
