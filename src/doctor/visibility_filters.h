// What each visibility variable does to the GPUs, and the commands that change
// it.

#ifndef GPUTWIN_SRC_DOCTOR_VISIBILITY_FILTERS_H_
#define GPUTWIN_SRC_DOCTOR_VISIBILITY_FILTERS_H_

#include <string>
#include <string_view>
#include <vector>

#include "src/doctor/examination.h"
#include "src/visibility/visibility.h"

namespace gputwin::doctor {

using Variable = Variables::value_type;

// Null if it is not set.
const Variable* FindVariable(const Examination& exam, std::string_view name);

// Whose rules the machine's runtime follows in reading its variables.
visibility::Rocm RocmOf(const Examination& exam);

// The UUIDs of the GPUs that a vendor's variables choose from.
std::vector<std::string> SelectableUuids(const Examination& exam,
                                         Vendor vendor);

// One variable, and what it makes of the GPUs that reach it.
struct Filter {
  Vendor vendor;
  const Variable* variable;
  visibility::Selection selection;
  size_t choices;  // How many GPUs reach it.
};

// In the order in which they apply.
std::vector<Filter> VisibilityFilters(const Examination& exam);

// Whether HIP applies it, as opposed to ROCr or another vendor's runtime.
bool IsHipFilter(const Filter& filter);

// Whether HIP obeys CUDA's variable, which was set for the NVIDIA GPUs.
bool IsMeantForNvidia(const Examination& exam, const Filter& filter);

// The commands that give HIP programs these GPUs. They leave no second variable
// that disagrees, and change nothing for NVIDIA's GPUs.
std::string CommandsToChooseForHip(const Examination& exam,
                                   const std::string& list);

// The commands that make a filter's value well formed.
std::string CommandsToRepair(const Examination& exam, const Filter& filter);

// The commands that let all GPUs pass a filter that hides them. Without its own
// variable, HIP obeys CUDA's.
std::string CommandsToUnhide(const Examination& exam, const Filter& filter);

}  // namespace gputwin::doctor

#endif  // GPUTWIN_SRC_DOCTOR_VISIBILITY_FILTERS_H_
