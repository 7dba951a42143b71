#ifndef GPUTWIN_SRC_REPORT_ROCMINFO_PRINTER_H_
#define GPUTWIN_SRC_REPORT_ROCMINFO_PRINTER_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "src/backends/hsa_agent.h"

namespace gputwin {

// Spells the attributes of one agent, pool or ISA as rocminfo does, and lays
// them out in its columns.
class RocminfoPrinter {
 public:
  using Value = std::optional<std::string>;
  using Names = std::initializer_list<std::string_view>;

  using Attribute = abi::hsa::AttributeName;

  // Appends to `text`.
  RocminfoPrinter(const HsaValues& values, std::string& text, size_t indent = 0)
      : values_(values), text_(text), indent_(indent) {}

  // One level further in, for the same object or for a part of it.
  RocminfoPrinter Nested() const { return Nested(values_); }
  RocminfoPrinter Nested(const HsaValues& part) const {
    return {part, text_, indent_ + 2};
  }

  void Heading(std::string_view label) { Write(label, "", 0); }
  void Line(std::string_view label, const Value& value);
  void LineIfKnown(std::string_view label, const Value& value);
  // Prints nothing for an unknown value.
  void Unpadded(std::string_view label, const Value& value);

  std::optional<uint64_t> Number(Attribute name, size_t element = 0) const {
    return values_.Number(name, element);
  }
  Value Text(Attribute name) const;
  Value Decimal(Attribute name) const;
  Value WithHex(Attribute name, size_t element = 0) const;
  static std::string NumberWithHex(uint64_t number);  // "64(0x40)"
  Value Kilobytes(Attribute name) const;              // "4KB"
  Value KilobytesWithHex(Attribute name, size_t element = 0) const;
  Value Truth(Attribute name) const { return Word(name, {"FALSE", "TRUE"}); }
  // The word at the attribute's position.
  Value Word(Attribute name, Names words) const;
  // The words at the positions at which the array has a true.
  Value Words(Attribute name, Names words) const;

 private:
  // Fills the value up to `width` with spaces.
  void Write(std::string_view label, std::string_view value, size_t width);

  const HsaValues& values_;
  std::string& text_;
  size_t indent_;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_ROCMINFO_PRINTER_H_
