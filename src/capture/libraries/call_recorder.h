// The side of the library sweep that runs inside a probe.

#ifndef GPUTWIN_SRC_CAPTURE_LIBRARIES_CALL_RECORDER_H_
#define GPUTWIN_SRC_CAPTURE_LIBRARIES_CALL_RECORDER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "src/abi/question.h"
#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// The first field of each record that the probe writes, and those after it.
namespace sweep_record {
inline constexpr std::string_view kLoadError = "load-error";  // Path, message.
inline constexpr std::string_view kAskedSymbols = "asked";    // Names.
inline constexpr std::string_view kSymbols = "symbols";       // Names.
inline constexpr std::string_view kMapped = "mapped";         // Paths.
inline constexpr std::string_view kCount = "count";           // Of devices.
inline constexpr std::string_view kAsking = "asking";  // Device or "", query.
inline constexpr std::string_view kAnswer = "answer";  // Status, kind, value.
inline constexpr std::string_view kNoAnswer = "no-answer";
}  // namespace sweep_record

// Calls a library, and reports each query before it is made and each answer at
// once, so that a crash loses nothing and names its cause.
class CallRecorder {
 public:
  // Stands for a device in a query that concerns none.
  static constexpr int kLibrary = -1;

  // `skipped` holds functions, and queries as "DEVICE QUERY", that have
  // crashed.
  CallRecorder(const abi::VendorLibrary& library, const Library& loaded,
               std::set<std::string, std::less<>> skipped, ProbeOutput& output)
      : library_(library),
        loaded_(loaded),
        skipped_(std::move(skipped)),
        output_(output) {}

  const abi::VendorLibrary& library() const { return library_; }
  abi::OutBuffer& buffer() { return buffer_; }

  // Calls a function directly. Use it only within Record.
  template <typename... Parameters>
  int Call(abi::Entry<int(Parameters...)> entry,
           std::type_identity_t<Parameters>... arguments) const {
    return reinterpret_cast<int (*)(Parameters...)>(loaded_.Symbol(entry.name))(
        arguments...);
  }

  // Records what `ask` returns as the answer to `query`, if the library has
  // `function` and the query is not skipped. A failure keeps only its status.
  // Returns whether it succeeded.
  bool Record(int device, const char* function, const std::string& query,
              absl::FunctionRef<Answer()> ask, bool only_failure = false);

  // Records the answers to the questions that have that need. `part` is the
  // number of the ISA or pool that `object` is.
  void RecordAll(int device, std::span<const abi::Question> questions,
                 abi::Need need, abi::Word object = 0, size_t part = 0);

  // Records every row about each of a device's instances.
  void RecordInstances(int device, abi::Word handle);

  // Each of these calls the library's row of that use, and records its status.
  bool Start();
  // Also states the count. Gives 0 after a failure.
  int Count();
  // Only a failure is recorded.
  std::optional<abi::Word> Handle(int index);

  // States how many devices there are, and returns it. A count that cannot be
  // true gives 0.
  int SetCount(int64_t count);

  // Records the library's names and texts for the statuses that it has given,
  // and for those that are always captured.
  void RecordStatusTexts();

 private:
  // Records the status of a row's call alone, and gives the number it wrote.
  std::optional<uint64_t> RecordStatus(int device, const abi::Row& row,
                                       const char* key);

  const abi::VendorLibrary& library_;
  const Library& loaded_;
  const std::set<std::string, std::less<>> skipped_;
  ProbeOutput& output_;
  abi::OutBuffer buffer_;
  std::set<int> failures_;
  std::map<int, abi::Word> handles_;  // Those that Handle has given.
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_LIBRARIES_CALL_RECORDER_H_
