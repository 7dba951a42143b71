#ifndef GPUTWIN_SRC_REPORT_TABLE_H_
#define GPUTWIN_SRC_REPORT_TABLE_H_

#include <string>
#include <string_view>
#include <vector>

namespace gputwin {

// The parameters of a terminal's colour sequence.
inline constexpr std::string_view kBold = "1";
inline constexpr std::string_view kRed = "31";
inline constexpr std::string_view kGreen = "32";
inline constexpr std::string_view kYellow = "33";

// Returns `text`, in `style` if `colour` is set.
std::string Styled(std::string_view text, std::string_view style, bool colour);

// Text in aligned columns. Cells may hold any bytes, and are made printable.
class Table {
 public:
  using Row = std::vector<std::string>;

  // An empty header is left out.
  explicit Table(Row header = {}) : header_(std::move(header)) {}

  // `last_style` colours the row's last cell.
  void AddRow(Row row, std::string_view last_style = "");

  const Row& header() const { return header_; }
  const std::vector<Row>& rows() const { return rows_; }

  std::string Render(bool colour, std::string_view indent = "") const;

 private:
  Row header_;
  std::vector<Row> rows_;
  std::vector<std::string_view> styles_;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_TABLE_H_
