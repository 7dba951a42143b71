// Names of users and hosts, and serial numbers, in text.

#ifndef GPUTWIN_SRC_CAPTURE_REDACTION_NAMES_H_
#define GPUTWIN_SRC_CAPTURE_REDACTION_NAMES_H_

#include <string>
#include <string_view>
#include <vector>

#include "src/snapshot/snapshot.h"

namespace gputwin {

// Use it in two passes, as Identifiers. Each name becomes "user", "host" or
// "serial", with a number from the second on; such names stay as they are.
class Names {
 public:
  // Text that is known to be one name.
  std::string User(std::string_view name) { return Name(name, "user"); }
  std::string Host(std::string_view name);
  std::string Serial(std::string_view name) { return Name(name, "serial"); }

  // Replaces the owners of home folders, serial numbers behind their label, and
  // every known name as a word. A name that is also a word about GPUs, as the
  // user "nvidia" is, is replaced only as the owner of a folder.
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
