#ifndef GPUTWIN_SRC_BACKENDS_RUNTIME_SESSION_H_
#define GPUTWIN_SRC_BACKENDS_RUNTIME_SESSION_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "src/backends/backend.h"

namespace gputwin {

// A backend's view of a vendor library, inside a probe. Each function is
// announced before it is called and each result is sent at once, so that after
// a crash the caller knows the culprit and keeps what came before.
class RuntimeSession {
 public:
  // What Call returns if the library lacks the function.
  static constexpr int kMissingSymbol = abi::kNotRecorded + 1;
  // A larger count of devices or the like is taken for corruption.
  static constexpr size_t kMaxCount = 4096;

  // Gives the library's own words for a status, or null.
  using Explainer = const char* (*)(RuntimeSession&, int status);

  RuntimeSession(const Library& library, const BackendOptions& options,
                 ProbeOutput& output)
      : library_(library), options_(options), output_(output) {}

  const BackendOptions& options() const { return options_; }
  void set_explainer(Explainer explainer) { explainer_ = explainer; }

  // Returns the function's status.
  template <typename... Parameters>
  int Call(abi::Entry<int(Parameters...)> entry,
           std::type_identity_t<Parameters>... arguments) {
    auto* function =
        reinterpret_cast<int (*)(Parameters...)>(Enter(entry.name));
    return Leave(entry.name,
                 function == nullptr ? kMissingSymbol : function(arguments...));
  }

  // For a function that returns text. Null if the library lacks it.
  const char* Call(abi::Entry<const char*(int)> entry, int argument) {
    auto* function = reinterpret_cast<const char* (*)(int)>(Enter(entry.name));
    return function == nullptr ? nullptr : function(argument);
  }

  // Makes a call without which a GPU cannot be named, and reports a failure.
  template <typename Entry, typename... Arguments>
  bool Require(Entry entry, Arguments... arguments) {
    const int status = Call(entry, arguments...);
    if (status != abi::kSuccess) Report(Failure(entry.name, status));
    return status == abi::kSuccess;
  }

  // Asks for a lesser property, and notes a failure.
  template <typename Entry, typename... Arguments>
  bool Try(Entry entry, Arguments... arguments) {
    return Note(entry.name, Call(entry, arguments...));
  }
  // The same for a call that has been made.
  bool Note(std::string_view function, int status);

  // The finding for a call that did not succeed.
  Finding Failure(std::string_view function, int status);
  // Reports a count that cannot be true.
  bool IsPlausibleCount(std::string_view function, int64_t count);

  void Report(const Finding& finding);
  void Report(const Device& device);
  void ReportOtherAgent(const Facts& facts);
  void ReportSystem(const Facts& facts);
  // The library has listed its devices. Without this, it has failed.
  void ReportAnswered();
  void Trace(std::string_view step);

 private:
  void* Enter(const char* function);
  int Leave(const char* function, int status);

  const Library& library_;
  const BackendOptions& options_;
  ProbeOutput& output_;
  Explainer explainer_ = nullptr;
  const char* announced_ = nullptr;
};

// Zeroed memory for a library to fill. It is far larger than any struct that is
// asked for, because a library may write a newer, larger one than its caller
// knows.
class OutBuffer {
 public:
  static constexpr int kTextSize = 256;  // The size to tell a text query.

  OutBuffer() : bytes_(1 << 16) {}

  // Zeroes the part that is read, and returns the start.
  char* Reset();
  // The same, for a struct whose type tag the library reads.
  template <typename T>
  T* ResetAs() {
    return new (Reset()) T{};
  }

  std::string_view Bytes(size_t offset, size_t size) const {
    return {bytes_.data() + offset, size};
  }
  // The text that ends at the first NUL or after `size` bytes, trimmed.
  std::string Text(size_t offset = 0, size_t size = kTextSize) const;
  // An unsigned little-endian number of up to 8 bytes.
  uint64_t Number(size_t offset, size_t size) const;

 private:
  std::vector<char> bytes_;
};

// Puts a runtime's spelling of a PCI address ("00000000:3B:00.0") into the
// kernel's. Gives nothing for anything else.
std::optional<std::string> NormalisePciAddress(std::string_view text);

// Five groups of hex digits for 16 bytes; nothing if they are all zero.
std::optional<std::string> FormatUuid(std::string_view prefix,
                                      std::string_view bytes);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_RUNTIME_SESSION_H_
