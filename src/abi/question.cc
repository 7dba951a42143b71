#include "src/abi/question.h"

#include <algorithm>
#include <utility>

#include "src/abi/nvml.h"
#include "src/base/text.h"

namespace gputwin::abi {
namespace {

using Role = Argument::Role;
using Kind = Question::Kind;

void AddQuestions(const Row& row, std::vector<Question>& questions) {
  const Question whole = QuestionOf(row);
  if (!whole.is_numbered() && row.Find(Role::kAttribute) == nullptr &&
      row.Find(Role::kFieldOut) == nullptr) {
    questions.push_back(whole);
  }
  for (const Role role : {Role::kEach, Role::kPeer}) {
    const Argument* series = row.Find(role);
    for (int i = 0; series != nullptr && i < series->constant; ++i)
      questions.emplace_back(whole).selector = i;
  }
  for (const Attribute& attribute : row.attributes)
    questions.push_back(QuestionOf(row, attribute));
  for (const auto [first, last] : row.captured_attributes) {
    for (int id = first; id <= last; ++id) {
      if (std::ranges::count(row.attributes, id, &Attribute::id) > 0) continue;
      Question& question = questions.emplace_back(QuestionOf(row));
      question.selector = id;
      question.need = Need::kNever;
    }
  }
}

// Leaves the field's value at `out`, and returns the field's own status.
int UnpackField(char* out) {
  nvml::FieldValue field;
  std::memcpy(&field, out, sizeof field);
  std::memcpy(out, &field.value, sizeof field.value);
  return field.nvmlReturn;
}

}  // namespace

char* OutBuffer::Reset(size_t size) {
  std::fill_n(bytes_.begin(), size, '\0');
  return bytes_.data();
}

std::string KeyOf(const Row& row, const Attribute* attribute,
                  std::optional<int> selector, size_t part,
                  const Words* arguments) {
  std::string key = row.name;
  if (row.scope > Scope::kDevice) Append(key, ":", part);
  if (row.Find(Role::kAttributeOut) != nullptr) {
    Append(key, ":", attribute->name);
  } else if (selector) {
    Append(key, ":", *selector);
  }
  std::string variants;
  for (size_t i = 0; i < row.argument_count; ++i) {
    const Argument& argument = row.all_arguments[i];
    if (argument.role != Role::kVariant && argument.role != Role::kFieldOut)
      continue;
    const int variant = arguments == nullptr
                            ? argument.constant
                            : static_cast<int>((*arguments)[i]);
    Append(variants, ":", variant);
    if (variant != 0) key += std::exchange(variants, "");
  }
  return key;
}

int Question::Ask(void* function, Word object, OutBuffer& buffer,
                  Word peer) const {
  char* const out = buffer.Reset(size + sizeof(nvml::FieldValue));
  Words words{};
  Word* word = words.data();
  char* further = out;
  for (const Argument& argument : row->arguments()) {
    switch (argument.role) {
      case Role::kHandle:
      case Role::kIndex:
        *word = object;
        break;
      case Role::kSelector:
      case Role::kAttribute:
      case Role::kEach:
        *word = *selector;
        break;
      case Role::kPeer:
        *word = peer;
        break;
      case Role::kVariant:
      case Role::kFlags:
      case Role::kWordCount:
        *word = argument.constant;
        break;
      case Role::kTextSize:
        *word = kTextSize;
        break;
      case Role::kMinorOut:
      case Role::kPendingOut:
      case Role::kSecondOut:
        *word = reinterpret_cast<Word>(further += sizeof(int));
        break;
      case Role::kFieldOut:
        std::memcpy(out, &*selector, sizeof(int));
        std::memcpy(out + offsetof(nvml::FieldValue, scopeId),
                    &argument.constant, sizeof(int));
        *word = reinterpret_cast<Word>(out);
        break;
      case Role::kTaggedOut:
      case Role::kVersionedOut:
        std::memcpy(out, &argument.constant, sizeof argument.constant);
        [[fallthrough]];
      default:
        *word = reinterpret_cast<Word>(out);
    }
    ++word;
  }
  const int status = row->call(function, words);
  return status == kSuccess && row->Find(Role::kFieldOut) != nullptr
             ? UnpackField(out)
             : status;
}

std::string_view Question::Result(const OutBuffer& buffer) const {
  const std::string_view bytes = buffer.Bytes(0, size);
  return kind == Kind::kText ? TextIn(bytes) : bytes;
}

Question QuestionOf(const Row& row) {
  Question question{.row = &row, .need = row.need, .kind = Kind::kNothing};
  for (const Argument& argument : row.arguments()) {
    if (argument.role == Role::kSelector) question.selector = argument.constant;
    if (!argument.is_out() || argument.role == Role::kPendingOut) continue;
    question.size +=
        argument.role == Role::kTextOut ? kTextSize : argument.size;
    question.is_signed = argument.is_signed;
    question.kind = argument.role == Role::kTextOut    ? Kind::kText
                    : argument.role < Role::kSecondOut ? Kind::kNumber
                                                       : Kind::kBytes;
  }
  const bool is_plain_text =
      question.kind == Kind::kText && row.form == Form::kNumber;
  question.value = {.size = question.size,
                    .fact = row.fact,
                    .form = is_plain_text ? Form::kText : row.form,
                    .divisor = row.divisor,
                    .words = row.words};
  if (!row.words.empty()) question.value.form = Form::kWord;
  return question;
}

Question QuestionOf(const Row& row, const Attribute& attribute) {
  Question question = QuestionOf(row);
  question.attribute = &attribute;
  question.selector = attribute.id;
  question.need = attribute.need;
  Member& value = question.value = attribute.value;
  if (value.size == 0) value.size = kTextSize;
  question.size = value.size * value.count;
  question.kind = value.form == Form::kText ? Kind::kText
                  : value.count == 1        ? Kind::kNumber
                                            : Kind::kBytes;
  return question;
}

std::vector<Question> QuestionsOf(const VendorLibrary& library, Scope scope) {
  std::vector<Question> questions;
  for (const Row& row : library.rows) {
    if (row.use == Row::Use::kQuery && row.scope == scope)
      AddQuestions(row, questions);
  }
  std::ranges::stable_sort(questions, {}, &Question::need);
  return questions;
}

std::vector<Question> InstanceQuestions(const VendorLibrary& library) {
  std::vector<Question> questions;
  if (const Row* row = library.Find(Row::Use::kInstance))
    AddQuestions(*row, questions);
  return questions;
}

std::string InstancePrefix(const VendorLibrary& library, size_t instance) {
  return Cat(library.id, ".mig.", instance, ".");
}

int AskStatusText(const Row& row, void* function, int status,
                  const char*& text) {
  if (row.argument_count > 1) {
    return reinterpret_cast<int (*)(int, const char**)>(function)(status,
                                                                  &text);
  }
  text = reinterpret_cast<const char* (*)(int)>(function)(status);
  return kSuccess;
}

uint64_t NumberIn(std::string_view bytes) {
  uint64_t number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

uint64_t SignedNumberIn(std::string_view bytes) {
  if (bytes.empty() || bytes.size() >= sizeof(uint64_t)) return NumberIn(bytes);
  const uint64_t sign = uint64_t{1} << (8 * bytes.size() - 1);
  return (NumberIn(bytes) ^ sign) - sign;
}

}  // namespace gputwin::abi
