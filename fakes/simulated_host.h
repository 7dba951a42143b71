#ifndef GPUTWIN_FAKES_SIMULATED_HOST_H_
#define GPUTWIN_FAKES_SIMULATED_HOST_H_

#include <memory>

#include "src/host/host.h"
#include "src/snapshot/snapshot.h"

namespace gputwin {

// A machine served from a snapshot. It takes nothing from the real one, not
// even its environment.
//
//   const SimulatedHost host(MachineBuilder().AddGpu("mi300x").Build());
//   const Inventory inventory = Detect(host);
//
// Its libraries are the fake runtimes, behind real function pointers, and its
// probes run on the calling thread. A recorded crash or hang is replayed as an
// outcome, at once.
class SimulatedHost final : public Host {
 public:
  // `files`, if given, serves in place of the snapshot's files.
  explicit SimulatedHost(Snapshot snapshot,
                         std::unique_ptr<FileSystem> files = nullptr);
  SimulatedHost(const SimulatedHost&) = delete;
  SimulatedHost& operator=(const SimulatedHost&) = delete;

  const Snapshot& snapshot() const { return snapshot_; }

  const FileSystem& files() const override { return *files_; }
  const DynamicLoader& loader() const override { return *loader_; }
  const Environment& environment() const override { return *environment_; }
  const ProbeRunner& probes() const override { return *probes_; }
  Provenance provenance() const override;

 private:
  const Snapshot snapshot_;
  std::unique_ptr<FileSystem> files_;
  std::unique_ptr<DynamicLoader> loader_;
  std::unique_ptr<Environment> environment_;
  std::unique_ptr<ProbeRunner> probes_;
};

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_SIMULATED_HOST_H_
