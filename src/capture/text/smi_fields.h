// The fields of nvidia-smi that are one of NVML's facts each. The readers of
// its output and its stand-in both work from this table.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_SMI_FIELDS_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_SMI_FIELDS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "src/abi/row.h"
#include "src/device/facts.h"

namespace gputwin {

struct SmiField {
  enum class Form { kText, kNumber, kMib, kWatts, kEnabled, kYes };

  // The fact in a cell such as "700.00 W"; nothing if the cell holds none.
  std::optional<Fact::Value> Read(std::string_view cell) const;
  // The reverse, without the unit.
  std::string Write(const Fact::Value& value) const;

  // Its names in --query-gpu, between bars. The first heads its column.
  std::string_view names;
  // Its labels in -q and its elements in -q -x, between bars. One that is not
  // unique has its section and a slash in front.
  std::string_view labels;
  abi::FactName fact;
  Form form = Form::kNumber;
  std::string_view unit = "";
};

// Each gives null for a field that the table lacks.
const SmiField* FindSmiField(std::string_view name);
const SmiField* FindSmiLabel(std::string_view section, std::string_view label);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_SMI_FIELDS_H_
