// Lists of targets, as compilers and build systems take them.

#ifndef GPUTWIN_SRC_REPORT_TARGET_LIST_H_
#define GPUTWIN_SRC_REPORT_TARGET_LIST_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "src/check/build_targets.h"
#include "src/inventory/inventory.h"

namespace gputwin {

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

// A line for each kind of GPU whose target is inferred or unknown, or one that
// says that there is no GPU.
std::vector<std::string> UncertainTargetNotes(const Inventory& inventory);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_TARGET_LIST_H_
