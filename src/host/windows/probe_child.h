// One probe in a second copy of this program.
//
// The request and the result lie in memory that both share, so what the probe
// wrote before a crash is there afterwards.

#ifndef GPUTWIN_SRC_HOST_WINDOWS_PROBE_CHILD_H_
#define GPUTWIN_SRC_HOST_WINDOWS_PROBE_CHILD_H_

#include <memory>
#include <optional>

#include "src/host/host.h"
#include "src/host/windows/win32.h"

namespace gputwin::windows {

// The parent's side.
class ProbeChild {
 public:
  ProbeChild() = default;
  ProbeChild(const ProbeChild&) = delete;
  ProbeChild& operator=(const ProbeChild&) = delete;
  // Kills the child and its own children, without waiting for them.
  ~ProbeChild();

  // On failure, GetLastError() has the cause.
  bool Start(const ProbeRequest& request);

  HANDLE process() const { return process_.get(); }

  // The outcome if the probe has ended. With `out_of_time` there always is one.
  // Call it regularly: it empties the pipe into which the library prints.
  std::optional<ProbeOutcome> Check(bool out_of_time);

 private:
  bool Spawn(const ProbeRequest& request, HANDLE section, HANDLE output);
  void ReadPrinted();

  View shared_;
  Handle job_;
  Handle process_;
  Handle pipe_;
  std::string printed_;
};

// The child's side. Returns only if `words` are not a child's command line.
void ServeProbeIfAsked(std::span<const std::string> words,
                       std::span<const Probe> probes);

}  // namespace gputwin::windows

#endif  // GPUTWIN_SRC_HOST_WINDOWS_PROBE_CHILD_H_
