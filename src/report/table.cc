#include "src/report/table.h"

#include <algorithm>

#include "src/base/printable.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

// A cell that is wider than this overflows, and does not widen its column.
constexpr size_t kMaxColumnWidth = 60;

// In characters, not bytes.
size_t Width(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

}  // namespace

std::string Styled(std::string_view text, std::string_view style, bool colour) {
  if (!colour || style.empty() || text.empty()) return std::string(text);
  return Cat("\x1b[", style, "m", text, "\x1b[0m");
}

void Table::AddRow(Row row, std::string_view last_style) {
  rows_.push_back(std::move(row));
  styles_.push_back(last_style);
}

std::string Table::Render(bool colour, std::string_view indent) const {
  std::vector<Row> rows = {header_};
  rows.insert(rows.end(), rows_.begin(), rows_.end());
  std::vector<size_t> widths;
  for (Row& row : rows) {
    while (!row.empty() && row.back().empty()) row.pop_back();
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = Printable(row[i]);
      if (Width(row[i]) <= kMaxColumnWidth)
        widths[i] = std::max(widths[i], Width(row[i]));
    }
  }

  std::string text;
  for (size_t r = header_.empty() ? 1 : 0; r < rows.size(); ++r) {
    text += indent;
    for (size_t i = 0; i < rows[r].size(); ++i) {
      const std::string& cell = rows[r][i];
      const bool last = i + 1 == rows[r].size();
      text += Styled(cell, r == 0 ? kBold : last ? styles_[r - 1] : "", colour);
      if (!last)
        text.append(widths[i] - std::min(widths[i], Width(cell)) + 2, ' ');
    }
    text += '\n';
  }
  return text;
}

}  // namespace gputwin
