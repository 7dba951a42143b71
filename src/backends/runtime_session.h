#ifndef GPUTWIN_SRC_BACKENDS_RUNTIME_SESSION_H_
#define GPUTWIN_SRC_BACKENDS_RUNTIME_SESSION_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "src/abi/question.h"
#include "src/backends/backend.h"

namespace gputwin {

// A backend's view of a vendor library, inside a probe. Each function is
// announced before it is called and each result is sent at once, so that after
// a crash the caller knows the culprit and keeps what came before.
class RuntimeSession {
 public:
  // What a call returns if the library lacks the function.
  static constexpr int kMissingSymbol = abi::kNotRecorded + 1;

  RuntimeSession(const abi::VendorLibrary& library, const Library& loaded,
                 const BackendOptions& options, ProbeOutput& output)
      : library_(library),
        loaded_(loaded),
        options_(options),
        output_(output) {}

  const abi::VendorLibrary& library() const { return library_; }
  const BackendOptions& options() const { return options_; }
  // Ask leaves its result here.
  abi::OutBuffer& buffer() { return buffer_; }

  // These two return the function's status.
  int Ask(const abi::Question& question, abi::Word object = 0);
  template <typename... Parameters>
  int Call(abi::Entry<int(Parameters...)> entry,
           std::type_identity_t<Parameters>... arguments) {
    auto* function =
        reinterpret_cast<int (*)(Parameters...)>(Enter(entry.name));
    return Leave(entry.name,
                 function == nullptr ? kMissingSymbol : function(arguments...));
  }

  // Each of these takes the status of a call, and returns whether it is
  // success. The first is for a call without which a GPU cannot be named, the
  // second for a lesser property, and the third for the call that starts the
  // library.
  bool SucceededOrReport(std::string_view function, int status);
  bool SucceededOrNote(std::string_view function, int status);
  bool StartedOrReport(std::string_view function, int status);

  // The finding for a call that did not succeed. It has the library's own text
  // for the status, unless `explanation` is given.
  Finding Failure(std::string_view function, int status,
                  const char* explanation = nullptr);
  // Reports a count that cannot be true.
  bool IsPlausibleCount(std::string_view function, int64_t count);

  void Report(const Finding& finding);
  void Report(const Device& device);
  void ReportOtherAgent(const Facts& facts);
  void ReportPackedAgent(std::string_view bytes);
  void ReportSystem(const Facts& facts);
  // The library has listed its devices. Without this, it has failed.
  void ReportAnswered();
  void Trace(std::string_view step);

 private:
  int AskWithPeer(const abi::Question& question, abi::Word object,
                  abi::Word peer);
  void* Enter(const char* function);
  int Leave(const char* function, int status);
  const char* TextOfStatus(int status);

  const abi::VendorLibrary& library_;
  const Library& loaded_;
  const BackendOptions& options_;
  ProbeOutput& output_;
  abi::OutBuffer buffer_;
  // The function that was announced last, and its address.
  const char* announced_ = nullptr;
  void* address_ = nullptr;
};

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_RUNTIME_SESSION_H_
