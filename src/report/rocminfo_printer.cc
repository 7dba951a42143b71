#include "src/report/rocminfo_printer.h"

#include <algorithm>

#include "src/host/text.h"

namespace gputwin {
namespace {

std::string Padded(std::string text, size_t width) {
  text.resize(std::max(text.size(), width), ' ');
  return text;
}

}  // namespace

RocminfoPrinter RocminfoPrinter::Nested(std::string_view prefix) const {
  RocminfoPrinter nested = *this;
  nested.prefix_ += prefix;
  nested.indent_ += 2;
  return nested;
}

void RocminfoPrinter::LineIfKnown(std::string_view label, const Value& value) {
  if (value) Unpadded(label, Padded(*value, 35));
}

void RocminfoPrinter::Unpadded(std::string_view label, const Value& value) {
  if (value)
    Append(text_, std::string(indent_, ' '), Padded(std::string(label), 25),
           *value, "\n");
}

std::optional<uint64_t> RocminfoPrinter::Number(std::string_view name) const {
  return facts_.Number(Cat(prefix_, name));
}

RocminfoPrinter::Value RocminfoPrinter::Text(std::string_view name) const {
  const Value text = facts_.Text(Cat(prefix_, name));
  return text ? Value(Printable(*text)) : std::nullopt;
}

RocminfoPrinter::Value RocminfoPrinter::Decimal(std::string_view name) const {
  const std::optional<uint64_t> number = Number(name);
  return number ? Value(Cat(*number)) : std::nullopt;
}

std::string RocminfoPrinter::WithHex(uint64_t number) {
  return Cat(number, "(0x", absl::Hex(number), ")");
}

RocminfoPrinter::Value RocminfoPrinter::WithHex(std::string_view name) const {
  const std::optional<uint64_t> number = Number(name);
  return number ? Value(WithHex(*number)) : std::nullopt;
}

RocminfoPrinter::Value RocminfoPrinter::Kilobytes(std::string_view name,
                                                  bool with_hex) const {
  const std::optional<uint64_t> bytes = Number(name);
  if (!bytes) return std::nullopt;
  return with_hex ? WithHex(*bytes / 1024) + " KB" : Cat(*bytes / 1024, "KB");
}

RocminfoPrinter::Value RocminfoPrinter::Word(std::string_view name,
                                             Names words) const {
  const std::optional<uint64_t> position = Number(name);
  return position && *position < words.size() ? Value(words.begin()[*position])
                                              : std::nullopt;
}

RocminfoPrinter::Value RocminfoPrinter::Words(std::string_view name,
                                              Names words) const {
  std::vector<std::string_view> chosen;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::optional<uint64_t> set = Number(Cat(name, ".", i));
    if (!set) return std::nullopt;
    if (*set != 0) chosen.push_back(words.begin()[i]);
  }
  return Join(chosen, " ");
}

}  // namespace gputwin
