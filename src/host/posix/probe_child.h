#ifndef GPUTWIN_SRC_HOST_POSIX_PROBE_CHILD_H_
#define GPUTWIN_SRC_HOST_POSIX_PROBE_CHILD_H_

#include <sys/types.h>

#include <memory>
#include <optional>

#include "src/host/host.h"
#include "src/host/posix/descriptor.h"

namespace gputwin::posix {

// One probe in a forked process, seen from the parent.
//
// The probe writes into memory that both share, so it never blocks on a full
// pipe, and what it wrote before a crash is there afterwards.
class ProbeChild {
 public:
  // Returns null, with errno set, if no process can be started.
  static std::unique_ptr<ProbeChild> Start(const ProbeRequest& request);

  ProbeChild(const ProbeChild&) = delete;
  ProbeChild& operator=(const ProbeChild&) = delete;
  // Kills the child and its own children, without waiting for them.
  ~ProbeChild();

  // Becomes readable when the probe finishes or the child closes it.
  int signal_descriptor() const { return signal_.get(); }

  // The outcome if the probe has ended. With `out_of_time` there always is one.
  std::optional<ProbeOutcome> Check(bool out_of_time);

 private:
  class SharedOutput;

  ProbeChild() = default;

  SharedOutput* output_ = nullptr;
  Descriptor signal_;
  Descriptor printed_;
  pid_t pid_ = -1;  // Negative once the child is reaped.
};

}  // namespace gputwin::posix

#endif  // GPUTWIN_SRC_HOST_POSIX_PROBE_CHILD_H_
