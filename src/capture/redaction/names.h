// Names of users, hosts, groups and files, and serial numbers.

#ifndef GPUTWIN_SRC_CAPTURE_REDACTION_NAMES_H_
#define GPUTWIN_SRC_CAPTURE_REDACTION_NAMES_H_

#include <string>
#include <string_view>
#include <vector>

#include "src/snapshot/snapshot.h"

namespace gputwin {

// Use it in two passes over the same data. Until Freeze, each method only takes
// note of the names that it meets. Afterwards each name becomes "user", "host",
// "group", "private" or "serial", with a number from the second on; such names
// stay as they are.
class Names {
 public:
  // Text that is known to be one name.
  std::string User(std::string_view name) { return Name(name, "user"); }
  std::string Host(std::string_view name);
  std::string Group(std::string_view name) { return Name(name, "group"); }
  std::string File(std::string_view name) { return Name(name, "private"); }
  std::string Serial(std::string_view name) { return Name(name, "serial"); }

  // Replaces every user's and host's name that stands as a word, unless it is
  // also a word about GPUs, as the user "nvidia" is.
  std::string InText(std::string_view text);

  void Freeze();

 private:
  std::string Name(std::string_view name, std::string_view kind);

  bool is_frozen_ = false;
  // In the order in which they were met, each with its kind.
  std::vector<std::pair<std::string, std::string_view>> met_;
  StringMap<std::string> replacements_;  // By "KIND NAME".
  StringMap<std::string> words_;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_REDACTION_NAMES_H_
