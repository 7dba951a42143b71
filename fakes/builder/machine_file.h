// The files of fakes/machines, which are built into the program as one text and
// read only when they are asked for. docs/developing.md gives their form.

#ifndef GPUTWIN_FAKES_BUILDER_MACHINE_FILE_H_
#define GPUTWIN_FAKES_BUILDER_MACHINE_FILE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/device/facts.h"

namespace gputwin::builder {

struct MachineFile {
  // `text` must outlive the result. A line of another form is passed over.
  static MachineFile Parse(std::string_view name, std::string_view text);

  // A value from above the first section; empty if there is none.
  std::string_view Header(std::string_view key) const;

  std::string_view name;
  std::string_view header;
  Facts facts;  // Each is read, if it is from a recording, or else modelled.
};

std::vector<std::string> MachineFileNames();
std::optional<MachineFile> FindMachineFile(std::string_view name);
// The first that has the line "KEY = VALUE".
std::optional<MachineFile> FindMachineFileWith(std::string_view key,
                                               std::string_view value);

}  // namespace gputwin::builder

#endif  // GPUTWIN_FAKES_BUILDER_MACHINE_FILE_H_
