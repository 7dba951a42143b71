#include "src/capture/redaction/identifiers.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "src/base/text.h"
#include "src/base/uuid.h"
#include "src/capture/encoding.h"
#include "src/host/absl_text.h"

namespace gputwin {
namespace {

constexpr size_t kAmdDigits = 16;
constexpr size_t kUuidDigits = 32;
constexpr size_t kRawKeySize = 8;
// A shorter number could equal an id by chance.
constexpr size_t kLeastDigits = 10;

size_t WordLength(std::string_view text) {
  return std::ranges::find_if_not(text, absl::ascii_isalnum) - text.begin();
}

// The length of the groups of hex digits, between dashes, that start `text`.
size_t GroupsLength(std::string_view text) {
  size_t length = 0;
  for (size_t at = 0, digits = 0; at < text.size(); at = length + 1) {
    const std::string_view group = text.substr(at, WordLength(text.substr(at)));
    digits += group.size();
    if (!IsHexDigits(group) || digits > kUuidDigits) break;
    length = at + group.size();
    if (!text.substr(length).starts_with('-')) break;
  }
  return length;
}

std::string Padded(uint64_t id) { return HexDigits(id, 16); }

}  // namespace

std::string Identifiers::Digits(std::string_view digits) {
  std::string id = Lower(digits);
  std::erase(id, '-');
  // Zero stands for no id.
  if (id.size() >= kAmdDigits && id.find_first_not_of('0') == std::string::npos)
    return std::string(digits);
  if (!is_frozen_) ids_.insert(id);
  const auto found = replacements_.find(id);
  std::string result(digits);
  if (found == replacements_.end() || found->second == id) return result;
  auto next = found->second.begin();
  for (char& digit : result) digit = digit == '-' ? '-' : *next++;
  return result;
}

std::string Identifiers::InWord(std::string_view word,
                                std::string_view before) {
  const bool is_labelled =
      before.ends_with("unique_id ") || before.ends_with("hive_id ");
  if (const auto number = IsDigits(word) ? ParseNumber(word) : std::nullopt) {
    if (is_labelled || (word.size() >= kLeastDigits && is_frozen_ &&
                        ids_.contains(Padded(*number)))) {
      return Cat(*ParseNumber(Digits(Padded(*number)), 16));
    }
  }
  const std::string_view prefix =
      word.substr(0, word.starts_with("0x") ? 2 : 0);
  std::string digits = Lower(word.substr(prefix.size()));
  if (!is_frozen_ || digits.size() < kLeastDigits || !IsHexDigits(digits))
    return std::string(word);
  if (digits.size() < kAmdDigits)
    digits.insert(0, kAmdDigits - digits.size(), '0');
  return ids_.contains(digits) && Digits(digits) != digits
             ? Cat(prefix, Digits(digits))
             : std::string(word);
}

std::string Identifiers::InText(std::string_view text, bool is_variable) {
  std::string result;
  result.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const size_t word = WordLength(rest);
    if (word == 0 || !absl::ascii_isxdigit(rest[0])) {
      result += rest.substr(0, std::max<size_t>(word, 1));
      at += std::max<size_t>(word, 1);
      continue;
    }
    const std::string_view before = text.substr(0, at);
    const std::string_view groups = rest.substr(0, GroupsLength(rest));
    const bool is_marked = absl::EndsWithIgnoreCase(Absl(before), "GPU-") ||
                           absl::EndsWithIgnoreCase(Absl(before), "MIG-");
    if (ParseUuid(groups) ||
        (is_marked && groups.size() >= (is_variable ? 1 : 8))) {
      result += Digits(groups);
      at += groups.size();
    } else {
      result += InWord(rest.substr(0, word), before);
      at += word;
    }
  }
  return result;
}

std::string Identifiers::InUuidField(std::string_view bytes) {
  if (IsHexDigits(bytes)) return Digits(bytes);
  // HIP's form of "GPU-XX".
  if (bytes.starts_with(std::string_view("XX\0", 3))) return std::string(bytes);
  return *FromHex(Digits(ToHex(bytes)));
}

std::string Identifiers::InBytes(std::string_view bytes) const {
  std::string result(bytes);
  for (size_t at = 0; at + kRawKeySize <= bytes.size(); ++at) {
    const auto [first, last] = raw_.equal_range(bytes.substr(at, kRawKeySize));
    const auto found = std::find_if(first, last, [&](const auto& raw) {
      return bytes.substr(at).starts_with(raw.second.first);
    });
    if (found == last) continue;
    const std::string& replacement = found->second.second;
    result.replace(at, replacement.size(), replacement);
    at += replacement.size() - 1;
  }
  return result;
}

void Identifiers::Freeze() {
  is_frozen_ = true;
  std::map<std::string_view, std::string> followers;  // By prefix; sorted.
  for (const std::string_view id : ids_) {
    for (size_t i = 0; i < id.size(); ++i) {
      std::string& digits = followers[id.substr(0, i)];
      if (!digits.ends_with(id[i])) digits += id[i];
    }
  }
  for (const std::string_view id : ids_) {
    std::string& replacement = replacements_[std::string(id)];
    for (size_t i = 0; i < id.size(); ++i) {
      const std::string& digits = followers[id.substr(0, i)];
      // Counting from 1 keeps an id from becoming zero.
      replacement +=
          "0123456789abcdef"[digits.find(id[i]) + (digits.size() < 16)];
    }
    if (id.size() != kAmdDigits && id.size() != kUuidDigits) continue;
    const auto add = [this](std::string old, std::string fresh) {
      // Structs are mostly zeros, so such an id would be found where it is not.
      if (std::ranges::count(old, '\0') > 2) return;
      std::string key = old.substr(0, kRawKeySize);
      raw_.emplace(std::move(key), std::pair(std::move(old), std::move(fresh)));
    };
    std::string old = *FromHex(id);
    std::string fresh = *FromHex(replacement);
    if (id.size() == kAmdDigits) {
      std::ranges::reverse(old);
      std::ranges::reverse(fresh);
    }
    add(old, fresh);
    add(std::string(id), replacement);
  }
}

}  // namespace gputwin
