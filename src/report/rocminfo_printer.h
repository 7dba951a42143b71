#ifndef GPUTWIN_SRC_REPORT_ROCMINFO_PRINTER_H_
#define GPUTWIN_SRC_REPORT_ROCMINFO_PRINTER_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "src/device/facts.h"

namespace gputwin {

// Spells the "hsa." facts of one agent, pool or ISA as rocminfo does, and lays
// them out in its columns.
class RocminfoPrinter {
 public:
  using Value = std::optional<std::string>;
  using Names = std::initializer_list<std::string_view>;

  // Appends to `text`.
  RocminfoPrinter(const Facts& facts, std::string& text)
      : facts_(facts), text_(text) {}

  // One level further in, for the facts whose names start with `prefix`.
  RocminfoPrinter Nested(std::string_view prefix = "") const;

  void Heading(std::string_view label) { Write(label, "", 0); }
  void Line(std::string_view label, const Value& value);
  void LineIfKnown(std::string_view label, const Value& value);
  // Prints nothing for an unknown value.
  void Unpadded(std::string_view label, const Value& value);

  std::optional<uint64_t> Number(std::string_view name) const;
  Value Text(std::string_view name) const;
  Value Decimal(std::string_view name) const;
  Value WithHex(std::string_view name) const;
  static std::string WithHex(uint64_t number);  // "64(0x40)"
  Value Kilobytes(std::string_view name, bool with_hex = false) const;
  Value Truth(std::string_view name) const {
    return Word(name, {"FALSE", "TRUE"});
  }
  // The word at the fact's position.
  Value Word(std::string_view name, Names words) const;
  // The words at the positions at which the array has a true.
  Value Words(std::string_view name, Names words) const;

 private:
  // Fills the value up to `width` with spaces.
  void Write(std::string_view label, std::string_view value, size_t width);
  // Valid until the next call.
  std::string_view FullName(std::string_view name) const;

  const Facts& facts_;
  std::string& text_;
  std::string prefix_ = "hsa.";
  size_t indent_ = 0;
  mutable std::string full_name_;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_ROCMINFO_PRINTER_H_
