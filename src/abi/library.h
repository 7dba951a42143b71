#ifndef GPUTWIN_SRC_ABI_LIBRARY_H_
#define GPUTWIN_SRC_ABI_LIBRARY_H_

#include <span>
#include <string_view>

#include "src/abi/row.h"
#include "src/abi/status.h"
#include "src/base/names.h"
#include "src/base/vendor.h"

namespace gputwin::abi {

// What a function that names or explains a status gives for it.
constexpr const char* TextOf(const Row& row, const Status& status) {
  return row.use == Row::Use::kStatusText && status.text != nullptr
             ? status.text
             : status.name;
}

// All that gputwin knows about one vendor library.
struct VendorLibrary {
  enum class Role {
    kCompute,     // Programs run kernels through it, and get what it lists.
    kLowLevel,    // It lies below such a runtime.
    kManagement,  // It lists every GPU, whatever the variables say.
  };

  // The statuses with which it refuses a call.
  struct Refusals {
    int invalid_device;
    int invalid_argument;
    int not_supported;
    int not_started = kSuccess;    // If it needs no start.
    int text_too_long = kSuccess;  // If it cuts a text to fit.
    // Whose text it gives for a status that it does not know, if it gives one.
    int unknown = kSuccess;
  };

  constexpr SourceId source() const { return SourceId(id); }

  // The first row with that use, or null.
  constexpr const Row* Find(Row::Use use) const {
    for (const Row& row : rows) {
      if (row.use == use) return &row;
    }
    return nullptr;
  }

  // The key under which a capture has the outcome of starting it, whichever of
  // its functions did that.
  constexpr const char* StartKey() const {
    const Row* row = Find(Row::Use::kStart);
    return row->has_fallback ? row[1].name : row->name;
  }

  // Null if the list lacks it.
  constexpr const Status* FindStatus(int number) const {
    for (const Status& status : statuses) {
      if (status.number == number) return &status;
    }
    return nullptr;
  }

  std::string_view id;  // Its backend's name, and its key in a snapshot.
  // The names under which it is installed, best first. A loader passes over
  // those of other operating systems.
  std::span<const std::string_view> files;
  Vendor vendor;
  Role role;
  bool part_of_rocm = false;
  std::span<const Row> rows;
  std::span<const Status> statuses;
  Refusals refusals;
};

}  // namespace gputwin::abi

#endif  // GPUTWIN_SRC_ABI_LIBRARY_H_
