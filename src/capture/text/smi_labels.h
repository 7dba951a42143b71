// Finds the field that each line of `nvidia-smi -q`, or each element of its
// XML, shows. Pasted text often loses its indentation, so only the order
// counts.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_SMI_LABELS_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_SMI_LABELS_H_

#include <cstddef>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "src/capture/text/smi_fields.h"

namespace gputwin {

class SmiLabels {
 public:
  explicit SmiLabels(std::span<const SmiField> rows);

  // For the first line of another GPU or instance.
  void Restart() { section_ = last_ = kTop; }
  // For a line without a value.
  void ReadHeading(std::string_view heading);
  // For a line with a value. Gives its field, or all the rows of a section that
  // has a value such as "N/A", or nothing.
  std::span<const SmiField> ReadLabel(std::string_view label);

 private:
  static constexpr size_t kTop = SIZE_MAX;
  static constexpr size_t kUnknown = kTop - 1;

  // Looks in the present section, and then in those around it.
  size_t FindNearby(std::string_view label) const;

  std::span<const SmiField> rows_;
  std::vector<size_t> parents_;
  // Each row by its section and any of its spellings.
  std::map<std::pair<size_t, std::string_view>, size_t> index_;
  size_t section_ = kTop;
  size_t last_ = kTop;  // The row of the last line with a value.
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_SMI_LABELS_H_
