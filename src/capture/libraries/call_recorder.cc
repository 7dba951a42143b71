#include "src/capture/libraries/call_recorder.h"

#include <utility>

#include "src/base/text.h"
#include "src/host/records.h"
#include "src/snapshot/answers.h"

namespace gputwin {

using Use = abi::Row::Use;

bool CallRecorder::Record(int device, const char* function,
                          const std::string& query,
                          absl::FunctionRef<Answer()> ask, bool only_failure) {
  const std::string scope = device == kLibrary ? "" : Cat(device);
  if (loaded_.Symbol(function) == nullptr ||
      skipped_.contains(query.substr(0, query.find(':'))) ||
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

void CallRecorder::RecordAll(int device,
                             std::span<const abi::Question> questions,
                             abi::Need need, abi::Word object, size_t part) {
  for (const abi::Question& question : questions) {
    if (question.need != need) continue;
    abi::Word peer = 0;
    if (question.row->Find(abi::Argument::Role::kPeer) != nullptr) {
      const auto other = handles_.find(*question.selector);
      if (other == handles_.end() || other->first == device) continue;
      peer = other->second;
    }
    const char* function = question.row->name;
    Record(device, function, question.Key(part), [&] {
      const int status =
          question.Ask(loaded_.Symbol(function), object, buffer_, peer);
      return status == abi::kSuccess
                 ? AnswerOf(question, question.Result(buffer_))
                 : Answer::Status(status);
    });
  }
}

void CallRecorder::RecordInstances(int device, abi::Word handle) {
  for (const abi::Question& get : abi::InstanceQuestions(library_)) {
    const char* function = get.row->name;
    const auto ask = [&] {
      return Answer::Status(get.Ask(loaded_.Symbol(function), handle, buffer_));
    };
    if (!Record(device, function, get.Key(), ask)) continue;
    const abi::Word instance = abi::NumberIn(get.Result(buffer_));
    RecordAll(device, abi::QuestionsOf(library_, abi::Scope::kInstance),
              abi::Need::kOptional, instance, *get.selector);
  }
}

std::optional<uint64_t> CallRecorder::RecordStatus(int device,
                                                   const abi::Row& row,
                                                   const char* key) {
  const abi::Question question = abi::QuestionOf(row);
  const auto ask = [&] {
    return Answer::Status(
        question.Ask(loaded_.Symbol(row.name), device, buffer_));
  };
  if (!Record(device, row.name, key, ask, row.use == Use::kHandle))
    return std::nullopt;
  return AnswerOf(question, question.Result(buffer_)).number;
}

bool CallRecorder::Start() {
  const abi::Row* row = library_.Find(Use::kStart);
  if (row->has_fallback && loaded_.Symbol(row->name) == nullptr) ++row;
  return RecordStatus(kLibrary, *row, library_.StartKey()).has_value();
}

int CallRecorder::Count() {
  const abi::Row& row = *library_.Find(Use::kCount);
  const std::optional<uint64_t> count = RecordStatus(kLibrary, row, row.name);
  return count ? SetCount(static_cast<int64_t>(*count)) : 0;
}

std::optional<abi::Word> CallRecorder::Handle(int index) {
  const abi::Row& row = *library_.Find(Use::kHandle);
  const std::optional<abi::Word> handle = RecordStatus(index, row, row.name);
  if (handle) handles_[index] = *handle;
  return handle;
}

int CallRecorder::SetCount(int64_t count) {
  if (count < 0 || std::cmp_greater(count, abi::kMaxCount)) count = 0;
  output_.Write(EncodeRecord({sweep_record::kCount, Cat(count)}));
  return static_cast<int>(count);
}

void CallRecorder::RecordStatusTexts() {
  for (const abi::Row& row : library_.rows) {
    if (row.use != Use::kStatusText && row.use != Use::kStatusName) continue;
    std::set<int> statuses = failures_;
    for (const abi::Status& status : library_.statuses) {
      if (status.always_captured) statuses.insert(status.number);
    }
    for (const int status : statuses) {
      Record(kLibrary, row.name, Query(row.name, status), [&] {
        const char* text = nullptr;
        const int outcome =
            abi::AskStatusText(row, loaded_.Symbol(row.name), status, text);
        if (outcome != abi::kSuccess) return Answer::Status(outcome);
        return text == nullptr ? Answer::Status(abi::kNotRecorded)
                               : Answer::Text(text);
      });
    }
  }
}

}  // namespace gputwin
