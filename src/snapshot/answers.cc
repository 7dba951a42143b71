#include "src/snapshot/answers.h"

#include "src/abi/forms.h"

namespace gputwin {

Answer AnswerOf(const abi::Question& question, std::string_view result) {
  using Kind = abi::Question::Kind;
  if (question.kind == Kind::kNothing) return Answer::Status(abi::kSuccess);
  if (question.kind == Kind::kText) return Answer::Text(result);
  if (question.kind == Kind::kBytes) {
    Answer answer = Answer::Bytes(result);
    abi::ClearUnused(question.row->members, answer.data);
    return answer;
  }
  if (question.row->Find(abi::Argument::Role::kMinorOut) != nullptr) {
    return Answer::Number(abi::SignedNumberIn(result.substr(0, sizeof(int))) *
                              100 +
                          abi::SignedNumberIn(result.substr(sizeof(int))));
  }
  return Answer::Number(question.is_signed ? abi::SignedNumberIn(result)
                                           : abi::NumberIn(result));
}

const Answer* FindAnswer(const Answers& answers, std::string_view query) {
  const auto found = answers.find(query);
  return found == answers.end() ? nullptr : &found->second;
}

std::string_view TextOf(const Answers& answers, std::string_view query) {
  const Answer* answer = FindAnswer(answers, query);
  return answer == nullptr ? std::string_view() : answer->data;
}

std::optional<uint64_t> NumberOf(const Answers& answers,
                                 std::string_view query) {
  const Answer* answer = FindAnswer(answers, query);
  if (answer == nullptr || answer->kind != Answer::Kind::kNumber)
    return std::nullopt;
  return answer->number;
}

std::span<const Answers> DevicesOf(const StringMap<LibraryRecord>& libraries,
                                   SourceId library) {
  const auto found = libraries.find(library.name);
  if (found == libraries.end()) return {};
  return found->second.listing.devices;
}

}  // namespace gputwin
