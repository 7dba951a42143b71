// The state behind a fake vendor library, which gives the answers that a
// snapshot holds through the vendor's C interface.
//
// The same code serves in process and inside shared libraries that are loaded
// into other people's programs, so it uses only the standard library.

#ifndef GPUTWIN_FAKES_RUNTIMES_RUNTIME_H_
#define GPUTWIN_FAKES_RUNTIMES_RUNTIME_H_

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "fakes/runtimes/view.h"
#include "src/abi/library.h"
#include "src/snapshot/snapshot.h"

namespace gputwin::fake {

// What differs between the places in which a fake runs.
class Embedding {
 public:
  virtual ~Embedding() = default;

  // Crashes, hangs or exits as the answer says. Does not return.
  virtual void End(const Answer& answer) = 0;
  // Is told of each call.
  virtual void Trace(std::string_view /*function*/) {}
  // The status for a question that the snapshot cannot answer.
  virtual int NotRecorded(int vendor_error) const { return vendor_error; }
  // Whether callers leave 64 KiB for every struct; see Probe.
  virtual bool HasLargeBuffers() const { return false; }
};

class Runtime;

// The runtime that serves a library's calls. Each embedding defines this.
Runtime& ActiveRuntime(const abi::VendorLibrary& library);

// One call's outcome, to be copied into the caller's memory. Each method
// returns the call's status, and writes only on success.
class Reply {
 public:
  Reply(const Answer* answer, int status, int invalid_argument)
      : answer_(answer), status_(status), invalid_argument_(invalid_argument) {}

  int status() const { return status_; }
  bool ok() const { return status_ == abi::kSuccess; }
  bool has_answer() const { return answer_ != nullptr; }
  // Only if it has one.
  const Answer& answer() const { return *answer_; }

  // Exactly `size` bytes: a longer answer is cut, and zeros follow a shorter.
  int Bytes(void* out, size_t size) const;

  // Calls `write` if the call succeeded and `out` is not null.
  template <typename Writer>
  int Write(const void* out, Writer write) const {
    if (!ok()) return status_;
    if (out == nullptr) return invalid_argument_;
    write();
    return abi::kSuccess;
  }

 private:
  const Answer* answer_;
  int status_;
  int invalid_argument_;
};

// Any number of threads may call it. It takes no lock, so neither a call that
// hangs nor a fork can leave one held.
class Runtime {
 public:
  // `libraries` must have this library; it and `embedding` must outlive this.
  Runtime(const abi::VendorLibrary& library,
          const StringMap<LibraryRecord>& libraries,
          const StringMap<std::string>& variables, Embedding& embedding);

  // Whether the recorded library exports a function.
  bool Exports(std::string_view function) const;
  // Replays a crash, hang or exit that happened while the library loaded.
  void Load();

  // Each of these stands for one call of `function`, and first applies its
  // fault. The call concerns `device`, if that is set. `query` is the answer's
  // key, if that is not the function's name.
  Reply Ask(std::string_view function,
            std::optional<int64_t> device = std::nullopt,
            std::string_view query = "");
  // For a call that succeeds unless a failure is recorded.
  Reply SucceedByDefault(std::string_view function,
                         std::optional<int64_t> device = std::nullopt,
                         std::string_view query = "");
  // For a call that is refused for another reason than its answer.
  Reply Refuse(std::string_view function, int status);

  const abi::VendorLibrary& library() const { return library_; }
  const std::vector<const Answers*>& devices() const { return view_.devices; }
  // The same for one of HIP's devices in every process, whatever its variables.
  size_t PlaceOf(size_t device) const {
    return view_.places.empty() ? device : view_.places[device];
  }

  const Embedding& embedding() const { return embedding_; }

  // Start-up calls are counted. Stop undoes one, or returns false.
  bool is_ready() const {
    return starts_ > 0 || library_.refusals.not_started == abi::kSuccess;
  }
  void Start() { ++starts_; }
  bool Stop();

 private:
  Reply Serve(std::string_view function, const Answer* answer, int otherwise);
  Reply LookUp(std::string_view function, std::optional<int64_t> device,
               std::string_view query, int otherwise);

  const abi::VendorLibrary& library_;
  const LibraryRecord& record_;
  Embedding& embedding_;
  const View view_;
  std::atomic<int> starts_ = 0;
};

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_RUNTIMES_RUNTIME_H_
