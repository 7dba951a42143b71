// NVML, as the stand-in for nvidia-smi calls it.

#ifndef GPUTWIN_FAKES_TOOLS_SMI_DRIVER_H_
#define GPUTWIN_FAKES_TOOLS_SMI_DRIVER_H_

#include <chrono>
#include <cstdint>
#include <string>

#include "src/abi/nvml.h"
#include "src/host/host.h"

namespace gputwin {

// NVML's status for a function that the library lacks.
inline constexpr int kSmiNoFunction = 13;

class SmiDriver {
 public:
  // `library` must outlive this.
  SmiDriver(const Library& library, std::chrono::system_clock::time_point now)
      : library_(library), now_(now) {}
  SmiDriver(const SmiDriver&) = delete;
  SmiDriver& operator=(const SmiDriver&) = delete;
  ~SmiDriver();

  // Starts NVML and asks for the versions and the count. Returns its status.
  int Start();

  template <typename Signature, typename... Arguments>
  int Call(abi::Entry<Signature> entry, Arguments... arguments) const {
    auto* function = reinterpret_cast<Signature*>(library_.Symbol(entry.name));
    return function == nullptr ? kSmiNoFunction : function(arguments...);
  }
  const Library& library() const { return library_; }

  // All texts are printable.
  std::string Explain(int status) const;
  // "590.48", or empty. It needs no start.
  std::string LibraryVersion() const;
  // The local time, in a format of strftime.
  std::string Time(const char* format) const;
  // "2026/07/14 08:12:38.696"
  std::string Timestamp() const;

  const std::string& version() const { return version_; }
  const std::string& cuda_version() const { return cuda_version_; }
  // The first number of the version, on which the formats depend.
  uint64_t branch() const { return branch_; }
  uint64_t release() const { return release_; }  // The second.
  unsigned count() const { return count_; }

 private:
  const Library& library_;
  std::chrono::system_clock::time_point now_;
  bool is_started_ = false;
  std::string version_ = "N/A";
  std::string cuda_version_ = "N/A";
  uint64_t branch_ = 580;  // Its formats serve an unknown version.
  uint64_t release_ = 0;
  unsigned count_ = 0;
};

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_TOOLS_SMI_DRIVER_H_
