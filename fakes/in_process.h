// Serves a snapshot's libraries and runs probes, all inside this process.

#ifndef GPUTWIN_FAKES_IN_PROCESS_H_
#define GPUTWIN_FAKES_IN_PROCESS_H_

#include <functional>
#include <memory>
#include <string>

#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// Hands out the fake runtimes. A library's functions answer on the thread that
// opened it.
class SnapshotLoader final : public DynamicLoader {
 public:
  // The libraries see `variables`, and append what they print to `printed`
  // unless that is null. `snapshot` must outlive this and its libraries.
  SnapshotLoader(const Snapshot& snapshot, Variables variables,
                 std::string* printed = nullptr, bool has_large_buffers = false)
      : snapshot_(snapshot),
        variables_(std::move(variables)),
        printed_(printed),
        has_large_buffers_(has_large_buffers) {}

  absl::StatusOr<std::vector<std::string>> Find(
      std::span<const std::string_view> names,
      bool part_of_rocm) const override;
  absl::StatusOr<std::unique_ptr<Library>> Open(
      const std::string& path) const override;

 private:
  const Snapshot& snapshot_;
  const Variables variables_;
  std::string* printed_;
  const bool has_large_buffers_;  // As in Probe.
};

// Runs a probe on this thread. A fake that is to crash, hang or exit unwinds to
// here instead, so that takes no time.
ProbeOutcome RunInProcess(const ProbeRequest& request,
                          const DynamicLoader& loader);

// Runs probes one after another, each through `run`.
class InProcessRunner final : public ProbeRunner {
 public:
  explicit InProcessRunner(std::function<ProbeOutcome(const ProbeRequest&)> run)
      : run_(std::move(run)) {}

  void Run(std::span<const ProbeRequest> requests,
           std::chrono::milliseconds timeout,
           const OnEnd& on_end) const override;

 private:
  std::function<ProbeOutcome(const ProbeRequest&)> run_;
};

// Ends the probe that is running in process, as a fake's crash does.
[[noreturn]] void EndProbe(ProbeOutcome::Ending ending, int64_t code);

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_IN_PROCESS_H_
