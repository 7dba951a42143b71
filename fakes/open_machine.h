// Opens a machine by name or file, as --machine does:
//
//   const auto host = OpenMachine("node17.json.gz");
//   if (host.ok()) Use(Detect(**host));

#ifndef GPUTWIN_FAKES_OPEN_MACHINE_H_
#define GPUTWIN_FAKES_OPEN_MACHINE_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

struct OpenOptions {
  // To set on the machine, or with no value to unset, as with --env.
  StringMap<std::optional<std::string>> variables;
  // Written as for --fault; see faults.h.
  std::vector<std::string> faults;
  // If set, it is told which was opened where a name is both a file and a
  // built-in machine, and what was filled in.
  std::function<void(std::string_view)> note;
  // Each is KEY=VALUE, as for --set: "driver=535.183.01".
  std::vector<std::string> settings;
  // Whether a recording keeps its readings, such as temperatures.
  bool readings = true;
  // Whether what a recording lacks is modelled, as for `gputwin run`.
  bool fill_in = false;
};

// `name` is the path of a capture, a dump or a pasted text, "-" for standard
// input, or a built-in machine such as "rtx3090:2+a100". A file wins over a
// built-in machine if it holds a recording.
//
// Returns NotFound if it is neither, and another error for a file that cannot
// be read or a setting or fault that does not apply.
absl::StatusOr<std::unique_ptr<Host>> OpenMachine(
    const std::string& name, const OpenOptions& options = {});

// The same machine as a value, which can be changed or saved.
absl::StatusOr<Snapshot> OpenSnapshot(const std::string& name,
                                      const OpenOptions& options = {});

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_OPEN_MACHINE_H_
