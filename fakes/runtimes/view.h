#ifndef GPUTWIN_FAKES_RUNTIMES_VIEW_H_
#define GPUTWIN_FAKES_RUNTIMES_VIEW_H_

#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "src/snapshot/answers.h"

namespace gputwin::fake {

// What a recorded library says under one set of variables. It points into the
// snapshot and into itself, so it can be moved but not copied.
struct View {
  View() = default;
  View(View&&) = default;

  // Adds a copy that may be changed, and points `answers` to it.
  Answers& Change(const Answers*& original) {
    original = &changed.emplace_back(*original);
    return changed.back();
  }

  const Answers* answers = nullptr;
  std::vector<const Answers*> devices;
  // Where the variables choose among HIP's devices: the place of each in the
  // whole list.
  std::vector<size_t> places;
  std::list<Answers> changed;
};

// Applies the variables to the library, as its runtime would.
View ViewOf(const abi::VendorLibrary& library,
            const StringMap<LibraryRecord>& libraries,
            const StringMap<std::string>& variables);

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_RUNTIMES_VIEW_H_
