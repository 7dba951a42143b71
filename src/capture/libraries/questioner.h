// The side of the library sweep that runs inside a probe.

#ifndef GPUTWIN_SRC_CAPTURE_LIBRARIES_QUESTIONER_H_
#define GPUTWIN_SRC_CAPTURE_LIBRARIES_QUESTIONER_H_

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "src/abi/abi.h"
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
class Questioner {
 public:
  // Stands for a device in a query that concerns none.
  static constexpr int kLibrary = -1;
  static constexpr int kTextSize = 256;

  // `skipped` holds functions, and queries as "DEVICE QUERY", that have
  // crashed.
  Questioner(const Library& library, std::set<std::string, std::less<>> skipped,
             ProbeOutput& output);

  bool Has(const char* function) const {
    return library_.Symbol(function) != nullptr;
  }

  // Calls a function directly. Use it only within Ask.
  template <typename Result, typename... Parameters>
  Result Call(abi::Entry<Result(Parameters...)> entry,
              std::type_identity_t<Parameters>... arguments) const {
    return reinterpret_cast<Result (*)(Parameters...)>(
        library_.Symbol(entry.name))(arguments...);
  }

  // Records what `ask` returns as the answer to `query`, if the library has
  // `function` and the query is not skipped. A failure keeps only its status.
  // Returns whether it succeeded.
  bool Ask(int device, const char* function, const std::string& query,
           absl::FunctionRef<Answer()> ask, bool only_failure = false);

  // Records the status of a call. Its results are the caller's to keep.
  template <typename Entry, typename... Arguments>
  bool Status(int device, Entry entry, Arguments... arguments) {
    return Ask(device, entry.name, entry.name,
               [&] { return Answer::Status(Call(entry, arguments...)); });
  }

  // Records what a call leaves in buffer(), which must be among its arguments.
  // `read` turns that into the answer's value.
  template <typename Entry, typename... Arguments>
  bool Value(int device, const std::string& query,
             absl::FunctionRef<Answer(std::string_view)> read, Entry entry,
             Arguments... arguments) {
    return Ask(device, entry.name, query, [&] {
      Clear();
      const int status = Call(entry, arguments...);
      return status == abi::kSuccess ? read({buffer<char>(), kReadSize})
                                     : Answer::Status(status);
    });
  }

  // Far larger than any struct, since a library may write a newer, larger one.
  template <typename T>
  T* buffer() {
    return reinterpret_cast<T*>(buffer_.data());
  }

  // States how many devices there are, and returns it. A count that cannot be
  // true gives 0.
  int Count(int64_t count);

  // Records the library's text for `known` statuses and all that it has given.
  void Explain(abi::Entry<const char*(int)> entry, std::span<const int> known);
  void Explain(abi::Entry<int(int, const char**)> entry,
               std::span<const int> known);

 private:
  static constexpr size_t kReadSize = 1 << 13;

  void Clear();
  std::set<int> Statuses(std::span<const int> known) const;

  const Library& library_;
  const std::set<std::string, std::less<>> skipped_;
  ProbeOutput& output_;
  std::vector<uint64_t> buffer_;
  std::set<int> failures_;
};

// Readers for Questioner::Value.
Answer AsText(std::string_view bytes);
Answer AsInt(std::string_view bytes);

template <size_t kSize>
Answer AsBytes(std::string_view bytes) {
  return Answer::Bytes(bytes.substr(0, kSize));
}

// The unsigned number in the first `size` bytes.
uint64_t UnsignedIn(std::string_view bytes, size_t size);
inline Answer AsSize(std::string_view bytes) {
  return Answer::Number(UnsignedIn(bytes, sizeof(size_t)));
}

// Zeroes what follows the end of the text in a field of a struct.
void ClearAfterText(std::string& bytes, size_t offset, size_t size);

struct LibrarySweep {
  const abi::LibraryNames* names;
  std::span<const char* const> symbols;
  // Asks first what names the GPUs: start-up, the count, every target.
  void (*ask)(Questioner&);
};

extern const LibrarySweep kCudaSweep;
extern const LibrarySweep kHipSweep;
extern const LibrarySweep kHsaSweep;
extern const LibrarySweep kLevelZeroSweep;
extern const LibrarySweep kNvmlSweep;

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_LIBRARIES_QUESTIONER_H_
