// The --json forms of the reports; docs/json.md describes them. Each is one
// object with a "schema_version", in ASCII whatever the machine's text held.

#ifndef GPUTWIN_SRC_REPORT_JSON_REPORT_H_
#define GPUTWIN_SRC_REPORT_JSON_REPORT_H_

#include <span>
#include <string>
#include <string_view>

#include "src/check/build_targets.h"
#include "src/doctor/doctor.h"
#include "src/inventory/difference.h"
#include "src/inventory/inventory.h"
#include "src/report/table.h"

namespace gputwin {

std::string ArchJson(const Inventory& inventory,
                     std::span<const ListedTarget> targets, bool from_fallback,
                     std::span<const std::string> reasons);
std::string InfoJson(const Inventory& inventory);
std::string DoctorJson(const DoctorReport& report);
std::string DiffJson(const Comparison& comparison);
// The rows as objects whose keys are the header's, in a list under `name`.
std::string TableJson(std::string_view name, const Table& table);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_REPORT_JSON_REPORT_H_
