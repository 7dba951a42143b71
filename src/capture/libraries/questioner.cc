#include "src/capture/libraries/questioner.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "src/base/text.h"
#include "src/capture/limits.h"
#include "src/host/records.h"

namespace gputwin {
namespace {

Answer TextAt(const char* text) {
  return text == nullptr ? Answer::Status(abi::kNotRecorded)
                         : Answer::Text(text);
}

}  // namespace

Questioner::Questioner(const Library& library,
                       std::set<std::string, std::less<>> skipped,
                       ProbeOutput& output)
    : library_(library),
      skipped_(std::move(skipped)),
      output_(output),
      buffer_(kReadSize) {}

bool Questioner::Ask(int device, const char* function, const std::string& query,
                     absl::FunctionRef<Answer()> ask, bool only_failure) {
  const std::string scope = device == kLibrary ? "" : Cat(device);
  if (!Has(function) || skipped_.contains(query.substr(0, query.find(':'))) ||
      skipped_.contains(Cat(scope, " ", query))) {
    return false;
  }
  output_.Write(EncodeRecord({sweep_record::kAsking, scope, query}));
  const Answer answer = ask();
  const bool succeeded = answer.status == abi::kSuccess;
  if (answer.status == abi::kNotRecorded || (succeeded && only_failure)) {
    output_.Write(EncodeRecord({sweep_record::kNoAnswer}));
    return succeeded;
  }
  if (!succeeded) failures_.insert(static_cast<int>(answer.status));
  const Answer::Kind kind = succeeded ? answer.kind : Answer::Kind::kNone;
  output_.Write(EncodeRecord(
      {sweep_record::kAnswer, BytesOf(answer.status),
       Cat(static_cast<int>(kind)),
       kind == Answer::Kind::kNumber ? BytesOf(answer.number) : answer.data}));
  return succeeded;
}

int Questioner::Count(int64_t count) {
  if (count < 0 || std::cmp_greater(count, kMaxDevices)) count = 0;
  output_.Write(EncodeRecord({sweep_record::kCount, Cat(count)}));
  return static_cast<int>(count);
}

std::set<int> Questioner::Statuses(std::span<const int> known) const {
  std::set<int> statuses = failures_;
  statuses.insert(known.begin(), known.end());
  statuses.insert(abi::kSuccess);
  return statuses;
}

void Questioner::Explain(abi::Entry<const char*(int)> entry,
                         std::span<const int> known) {
  for (const int status : Statuses(known)) {
    Ask(kLibrary, entry.name, Query(entry.name, status),
        [&] { return TextAt(Call(entry, status)); });
  }
}

void Questioner::Explain(abi::Entry<int(int, const char**)> entry,
                         std::span<const int> known) {
  for (const int status : Statuses(known)) {
    Ask(kLibrary, entry.name, Query(entry.name, status), [&] {
      const char* text = nullptr;
      const int result = Call(entry, status, &text);
      return result == abi::kSuccess ? TextAt(text) : Answer::Status(result);
    });
  }
}

void Questioner::Clear() { std::memset(buffer_.data(), 0, kReadSize); }

Answer AsText(std::string_view bytes) {
  return Answer::Text(bytes.substr(0, bytes.find('\0')));
}

Answer AsInt(std::string_view bytes) {
  return Answer::Number(
      static_cast<int32_t>(UnsignedIn(bytes, sizeof(int32_t))));
}

uint64_t UnsignedIn(std::string_view bytes, size_t size) {
  uint64_t number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), std::min(size, sizeof number));
  return number;
}

void ClearAfterText(std::string& bytes, size_t offset, size_t size) {
  const std::span field = std::span(bytes).subspan(offset, size);
  std::fill(std::ranges::find(field, '\0'), field.end(), '\0');
}

}  // namespace gputwin
