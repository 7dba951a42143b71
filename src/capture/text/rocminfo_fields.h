// From a line of rocminfo back to the HSA attribute that it shows.

#ifndef GPUTWIN_SRC_CAPTURE_TEXT_ROCMINFO_FIELDS_H_
#define GPUTWIN_SRC_CAPTURE_TEXT_ROCMINFO_FIELDS_H_

#include <string>
#include <string_view>

#include "src/snapshot/snapshot.h"

namespace gputwin {

enum class HsaObject { kSystem, kAgent, kPool, kIsa };

// Stores the value of "label: value" in `answers`, under `function` and the
// attribute's name. The elements of an array have labels such as "Grid Max Size
// per Dimension x". Unknown labels and values are passed over.
void ReadRocminfoField(HsaObject object, std::string_view label,
                       std::string_view value, const std::string& function,
                       Answers& answers);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_TEXT_ROCMINFO_FIELDS_H_
