#include "src/report/rocminfo_printer.h"

#include <algorithm>

#include "src/base/printable.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

constexpr size_t kLabelWidth = 25;
constexpr size_t kValueWidth = 35;

}  // namespace

void RocminfoPrinter::Write(std::string_view label, std::string_view value,
                            size_t width) {
  const size_t label_at = text_.size() + indent_;
  const size_t value_at = label_at + std::max(label.size(), kLabelWidth);
  text_.resize(value_at + std::max(value.size(), width) + 1, ' ');
  label.copy(&text_[label_at], label.size());
  value.copy(&text_[value_at], value.size());
  text_.back() = '\n';
}

void RocminfoPrinter::Line(std::string_view label, const Value& value) {
  Write(label, value ? std::string_view(*value) : "Unknown", kValueWidth);
}

void RocminfoPrinter::LineIfKnown(std::string_view label, const Value& value) {
  if (value) Write(label, *value, kValueWidth);
}

void RocminfoPrinter::Unpadded(std::string_view label, const Value& value) {
  if (value) Write(label, *value, 0);
}

RocminfoPrinter::Value RocminfoPrinter::Text(Attribute name) const {
  const std::optional<std::string_view> text = values_.Text(name);
  return text ? Value(Printable(*text)) : std::nullopt;
}

RocminfoPrinter::Value RocminfoPrinter::Decimal(Attribute name) const {
  const std::optional<uint64_t> number = Number(name);
  return number ? Value(Cat(*number)) : std::nullopt;
}

std::string RocminfoPrinter::NumberWithHex(uint64_t number) {
  return Cat(number, "(0x", HexDigits(number), ")");
}

RocminfoPrinter::Value RocminfoPrinter::WithHex(Attribute name,
                                                size_t element) const {
  const std::optional<uint64_t> number = Number(name, element);
  return number ? Value(NumberWithHex(*number)) : std::nullopt;
}

RocminfoPrinter::Value RocminfoPrinter::Kilobytes(Attribute name) const {
  const std::optional<uint64_t> bytes = Number(name);
  return bytes ? Value(Cat(*bytes / 1024, "KB")) : std::nullopt;
}

RocminfoPrinter::Value RocminfoPrinter::KilobytesWithHex(Attribute name,
                                                         size_t element) const {
  const std::optional<uint64_t> bytes = Number(name, element);
  return bytes ? Value(NumberWithHex(*bytes / 1024) + " KB") : std::nullopt;
}

RocminfoPrinter::Value RocminfoPrinter::Word(Attribute name,
                                             Names words) const {
  const std::optional<uint64_t> position = Number(name);
  return position && *position < words.size() ? Value(words.begin()[*position])
                                              : std::nullopt;
}

RocminfoPrinter::Value RocminfoPrinter::Words(Attribute name,
                                              Names words) const {
  std::vector<std::string_view> chosen;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::optional<uint64_t> set = Number(name, i);
    if (!set) return std::nullopt;
    if (*set != 0) chosen.push_back(words.begin()[i]);
  }
  return Join(chosen, " ");
}

}  // namespace gputwin
