#include "src/abi/forms.h"

#include <algorithm>

#include "src/base/number_list.h"
#include "src/base/pci_address.h"
#include "src/base/text.h"
#include "src/base/uuid.h"

namespace gputwin::abi {
namespace {

constexpr std::string_view kUuidPrefix = "GPU-";

template <typename T>
std::string FirstBytes(const T& value, size_t size) {
  return {reinterpret_cast<const char*>(&value), std::min(size, sizeof value)};
}

std::optional<std::string> WriteWord(const Member& member,
                                     std::string_view text) {
  const auto word = std::ranges::find(member.words, text);
  if (word == member.words.end()) return std::nullopt;
  return FirstBytes((word - member.words.begin()) * member.divisor,
                    member.size);
}

std::optional<std::string> WriteBits(size_t size, std::string_view text) {
  const auto numbers = ParseNumberList(text, size * 8);
  if (!numbers) return std::nullopt;
  std::string bytes(size, '\0');
  for (const uint64_t bit : *numbers)
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] | 1 << bit % 8);
  return bytes;
}

std::optional<std::string> WriteText(const Member& member,
                                     std::string_view text) {
  const std::optional<PciAddress> address = PciAddress::Parse(text);
  switch (member.form) {
    case Form::kText:
      return std::string(text.substr(0, member.size - 1));
    case Form::kPciText:
    case Form::kPciLongText: {
      if (!address) return std::nullopt;
      const size_t digits = member.form == Form::kPciText ? 4 : 8;
      const std::string whole = address->ToString();
      return Upper(HexDigits(address->domain, digits) +
                   whole.substr(whole.find(':')))
          .substr(0, member.size - 1);
    }
    case Form::kPciNumbers:
      if (!address) return std::nullopt;
      return FirstBytes(*address, member.size);
    case Form::kUuid:
      return ParseUuid(text);
    case Form::kNvidiaUuid:
      return TakePrefix(text, kUuidPrefix) ? ParseUuid(text) : std::nullopt;
    case Form::kAmdUuid:
      if (!TakePrefix(text, kUuidPrefix)) return std::nullopt;
      return std::string(text.substr(0, member.size));
    case Form::kWord:
      return WriteWord(member, text);
    case Form::kBitList:
      return WriteBits(member.size, text);
    case Form::kDecimal:
      if (const auto number = DigitsValue<int32_t>(text))
        return FirstBytes(*number, member.size);
      return std::nullopt;
    default:
      return std::nullopt;
  }
}

// Gives nothing where the bytes say that the value is unknown.
std::optional<Value> ReadValue(const Member& member, std::string_view bytes,
                               bool is_signed) {
  const uint64_t number = is_signed ? SignedNumberIn(bytes) : NumberIn(bytes);
  const bool is_zero = bytes.find_first_not_of('\0') == bytes.npos;
  const std::string_view text = Trim(TextIn(bytes));
  switch (member.form) {
    case Form::kNonZero:
      if (is_zero) break;
      [[fallthrough]];
    case Form::kNumber:
      if (is_signed && static_cast<int64_t>(number) < 0) break;
      return number / member.divisor;
    case Form::kSigned:
      return number;
    case Form::kFlag:
      return number != 0;
    case Form::kMode:
      return number == 1;
    case Form::kText:
      return std::string(text);
    case Form::kPciText:
    case Form::kPciLongText:
      if (const auto address = PciAddress::Parse(text))
        return address->ToString();
      break;
    case Form::kPciNumbers: {
      PciAddress address;
      bytes.copy(reinterpret_cast<char*>(&address), sizeof address);
      return address.ToString();
    }
    case Form::kUuid:
    case Form::kNvidiaUuid:
      if (is_zero) break;
      return Cat(member.form == Form::kUuid ? "" : kUuidPrefix,
                 FormatUuid(bytes));
    case Form::kAmdUuid:
      if (text.size() != kUuidSize || ParseNumber(text, 16).value_or(0) == 0)
        break;
      return Cat(kUuidPrefix, text);
    case Form::kWord:
      if (number / member.divisor >= member.words.size()) break;
      return std::string(member.words[number / member.divisor]);
    case Form::kBitList:
      if (is_zero) break;
      return FormatNumberList(SetBits(bytes));
    case Form::kDecimal:
      return Cat(static_cast<int32_t>(number));
    case Form::kDropped:
      break;
  }
  return std::nullopt;
}

// Gives at most `member.size` bytes, or nothing for a value of another form.
std::optional<std::string> WriteValue(const Member& member,
                                      const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value))
    return WriteText(member, *text);
  if (member.form >= Form::kText) return std::nullopt;
  const bool* flag = std::get_if<bool>(&value);
  const uint64_t number = flag != nullptr
                              ? uint64_t{*flag}
                              : std::get<uint64_t>(value) * member.divisor;
  return FirstBytes(number, member.size);
}

}  // namespace

std::string FactOf(const Question& question, const Member& member,
                   size_t element, std::string_view prefix) {
  std::string name(member.fact.name);
  if (name.empty() && question.attribute != nullptr)
    name = Cat(prefix, Lower(question.attribute->name));
  if (!name.empty() && member.count > 1) Append(name, ".", element);
  if (!name.empty() && question.is_numbered())
    Append(name, ".", question.selector.value_or(0));
  return name;
}

void ReadResult(const Question& question, std::string_view result,
                std::string_view prefix,
                const std::function<void(const std::string&, Value)>& take) {
  for (const Member& member : question.members()) {
    for (size_t i = 0; i < member.count && !member.hidden; ++i) {
      const std::string name = FactOf(question, member, i, prefix);
      const size_t offset = member.offset + i * member.size;
      if (name.empty() || offset > result.size()) break;
      std::optional<Value> value = ReadValue(
          member, result.substr(offset, member.size), question.is_signed);
      if (value) take(name, *std::move(value));
    }
  }
}

std::optional<std::string> WriteResult(
    const Question& question, std::string_view prefix,
    const std::function<const Value*(const std::string&)>& find) {
  std::optional<std::string> result;
  for (const Member& member : question.members()) {
    for (size_t i = 0; i < member.count; ++i) {
      const Value* value = find(FactOf(question, member, i, prefix));
      const std::optional<std::string> bytes =
          value == nullptr ? std::nullopt : WriteValue(member, *value);
      if (!bytes) continue;
      if (!result) result.emplace(question.size, '\0');
      result->replace(member.offset + i * member.size, bytes->size(), *bytes);
    }
    if (!result) return result;
  }
  if (const Argument* tagged = question.row->Find(Argument::Role::kTaggedOut))
    result->replace(0, sizeof(int), FirstBytes(tagged->constant, sizeof(int)));
  if (question.kind == Question::Kind::kText)
    result->resize(TextIn(*result).size());
  return result;
}

void ClearUnused(std::span<const Member> members, std::string& bytes) {
  for (const Member& member : members) {
    if (member.form != Form::kDropped && !IsText(member.form)) continue;
    const std::span field =
        std::span(bytes).subspan(member.offset, member.size);
    std::fill(
        IsText(member.form) ? std::ranges::find(field, '\0') : field.begin(),
        field.end(), '\0');
  }
}

}  // namespace gputwin::abi
