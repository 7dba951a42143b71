#include "src/capture/text/smi_labels.h"

#include "src/base/text.h"

namespace gputwin {

SmiLabels::SmiLabels(std::span<const SmiField> rows) : rows_(rows) {
  std::vector<size_t> path = {kTop};
  for (size_t i = 0; i < rows.size(); ++i) {
    path.resize(rows[i].depth + 1);
    const size_t parent = parents_.emplace_back(path.back());
    path.push_back(i);
    for (const auto member : {&SmiField::label, &SmiField::element}) {
      for (std::string_view spelling : Split(rows[i].*member, "|")) {
        spelling = Trim(spelling.substr(spelling.find(':') + 1));
        index_.emplace(std::pair(parent, spelling), i);
        if (parent != kTop && (rows[parent].*member).starts_with('-'))
          index_.emplace(std::pair(parents_[parent], spelling), i);
        // Where `grep` has dropped the headings, only a label of several words
        // is clear enough.
        if (Contains(spelling, " ") || Contains(spelling, "_"))
          index_.emplace(std::pair(kUnknown, spelling), i);
      }
    }
  }
}

size_t SmiLabels::FindNearby(std::string_view label) const {
  for (size_t section = section_;;
       section = section == kUnknown ? kTop : parents_[section]) {
    if (const auto found = index_.find({section, label}); found != index_.end())
      return found->second;
    if (section == kTop) break;
  }
  const auto found = index_.find({kUnknown, label});
  return found == index_.end() ? kUnknown : found->second;
}

void SmiLabels::ReadHeading(std::string_view heading) {
  if (!heading.empty()) section_ = FindNearby(heading);
}

std::span<const SmiField> SmiLabels::ReadLabel(std::string_view label) {
  size_t row = FindNearby(label);
  if (row == kUnknown) return {};
  // "GPU Part Number" was the board's, until that got a line of its own above.
  if (row == last_ && row + 1 < rows_.size() &&
      (rows_[row + 1].label.ends_with(label) ||
       rows_[row + 1].element.ends_with(label))) {
    ++row;
  }
  last_ = row;
  section_ = parents_[row];
  return rows_.subspan(row, 1 + RowsInFirst(rows_.subspan(row)).size());
}

}  // namespace gputwin
