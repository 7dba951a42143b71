#include "src/host/system_host.h"

#include "src/host/posix/seams.h"

namespace gputwin {
namespace {

class SystemHost final : public Host {
 public:
  const FileSystem& files() const override { return files_; }
  const DynamicLoader& loader() const override { return loader_; }
  const Environment& environment() const override { return environment_; }
  const ProbeRunner& probes() const override { return probes_; }

 private:
  posix::Files files_;
  posix::Loader loader_;
  posix::ProcessEnvironment environment_;
  posix::ForkingRunner probes_;
};

}  // namespace

std::unique_ptr<Host> NewSystemHost() { return std::make_unique<SystemHost>(); }

}  // namespace gputwin
