// What a rule sees, and how it reports.

#ifndef GPUTWIN_SRC_DOCTOR_EXAMINATION_H_
#define GPUTWIN_SRC_DOCTOR_EXAMINATION_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/base/text.h"
#include "src/doctor/doctor.h"
#include "src/image/verdict.h"
#include "src/inventory/platform.h"

namespace gputwin::doctor {

// One GPU, or all of a vendor, or the machine.
struct Subject {
  Subject() = default;
  Subject(const Device& device) : vendor(device.vendor), gpu(&device) {}
  Subject(Vendor whole) : vendor(whole) {}

  std::optional<Vendor> vendor;
  const Device* gpu = nullptr;
};

struct Symptoms {
  Subject subject;
  std::string summary;
  std::vector<std::string> evidence;  // Empty lines are dropped.
  std::string fix;
  Severity severity = Severity::kError;
};

// A rule returns one entry for each subject that has its fault.
using Reports = std::vector<Symptoms>;

// One file on one GPU.
struct Judged {
  std::string Evidence() const {
    return Cat(binary.name, ": ", verdict.explanation);
  }

  const Binary& binary;
  const Device& gpu;
  Verdict verdict;
};

class Examination {
 public:
  Examination(const Host& host, const Inventory& inventory,
              std::span<const Binary> binaries);

  const Host& host() const { return host_; }
  const FileSystem& files() const { return host_.files(); }
  const Inventory& inventory() const { return inventory_; }
  const std::vector<Device>& gpus() const { return inventory_.devices; }
  std::span<const Binary> binaries() const { return binaries_; }
  // Each file on each GPU that a program gets, as the runtime names it. Another
  // vendor's GPUs are no concern where the file has one of its own to run on.
  const std::vector<Judged>& verdicts() const { return verdicts_; }
  std::vector<const Device*> GpusOf(Vendor vendor) const;

  bool OnWindows() const {
    return inventory_.platform.Get(fact::kOs) == "windows";
  }
  bool InWsl() const { return inventory_.platform.Get(fact::kWsl) == true; }
  bool InContainer() const {
    return inventory_.platform.Get(fact::kContainer) == true;
  }
  // A scheduler gives a job some of the GPUs on purpose.
  bool UnderScheduler() const;
  // Whether the whole PCI bus is known, and has no GPU of this vendor.
  bool SurelyLacks(Vendor vendor) const;
  // Whether amdgpu drives the GPU, and a whole, readable topology lacks it.
  bool IsSkippedByKfd(const Device& gpu) const;

  // A backend's result. One that was not asked is "not recorded".
  const ProbeResult& Source(SourceId source) const;
  bool Is(SourceId source, ProbeResult::State state) const {
    return Source(source).state == state;
  }
  // The finding of a call that returned `status`, or null.
  const Finding* Returned(SourceId source, int64_t status) const;
  // The file that a backend loaded, or "".
  std::string LibraryOf(SourceId source) const {
    return Source(source).system.Get(fact::kLibraryPath).value_or("");
  }

  // A file's trimmed text, or "" if it cannot be read.
  std::string Text(const std::string& path) const;
  // Unset if that is not recorded.
  std::optional<bool> Exists(const std::string& path) const;
  // The first line of the kernel log that has all `words`, as evidence; or "".
  std::string LogLine(std::initializer_list<std::string_view> words) const;

  // A fix for the kernel, which a container shares with its host.
  std::string OnHost(std::string fix) const {
    return InContainer() ? "on the host: " + fix : std::move(fix);
  }

 private:
  void JudgeBinary(const Binary& binary);

  const Host& host_;
  const Inventory& inventory_;
  std::span<const Binary> binaries_;
  std::string log_;
  std::vector<Judged> verdicts_;
};

// "cuInit: unknown error (error 999)".
inline std::string Evidence(const Finding& finding) {
  return Cat(finding.subject, ": ", finding.message);
}

inline bool IsUsable(const Device& gpu) {
  return gpu.facts.Get(fact::kUsable) == true;
}

// Makes text from a machine one word of a shell command.
std::string ShellWord(std::string_view text);

}  // namespace gputwin::doctor

#endif  // GPUTWIN_SRC_DOCTOR_EXAMINATION_H_
