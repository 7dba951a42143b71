// Lists of targets, as compilers and build systems take them.

#ifndef GPUTWIN_SRC_REPORT_TARGET_LIST_H_
#define GPUTWIN_SRC_REPORT_TARGET_LIST_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "src/inventory/inventory.h"

namespace gputwin {

struct ListedTarget {
  Vendor vendor;
  std::string name;

  bool operator==(const ListedTarget&) const = default;
};

struct TargetStyle {
  bool features = false;  // With AMD's features, as far as they are known.
  bool generic = false;   // The generic target, where there is one.
  bool discrete = false;  // Without the GPUs that are known to be integrated.
  bool unique = false;
};

// One target for each device that has one.
std::vector<ListedTarget> ListTargets(std::span<const Device> devices,
                                      const TargetStyle& style);

// Reads targets between commas, semicolons or spaces.
absl::StatusOr<std::vector<ListedTarget>> ParseTargets(std::string_view text);

enum class ListFormat { kLines, kCmake, kClang, kNvcc, kTorch };

// All formats but kLines give one line without duplicates, which holds only
// what that tool takes and is safe in a shell; or "" if nothing is left. CMake
// and PyTorch have one variable for each vendor, so a mix of AMD and NVIDIA is
// an error there.
absl::StatusOr<std::string> FormatTargets(std::span<const ListedTarget> targets,
                                          ListFormat format);

// A line for each target that was inferred and not read, and for each thing
// that a pasted text left unsettled.
std::vector<std::string> InferenceNotes(const Inventory& inventory);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_TARGET_LIST_H_
