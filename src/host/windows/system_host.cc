#include "src/host/system_host.h"

#include "src/host/windows/seams.h"

namespace gputwin {
namespace {

struct WindowsHost final : Host {
  const FileSystem& files() const override { return drives; }
  const DynamicLoader& loader() const override { return dlls; }
  const Environment& environment() const override { return process; }
  const ProbeRunner& probes() const override { return runner; }

  windows::Files drives{windows::Files::Rooted::kAbsent};
  windows::Loader dlls;
  windows::ProcessEnvironment process;
  windows::SpawningRunner runner;
};

}  // namespace

std::unique_ptr<Host> NewSystemHost() {
  return std::make_unique<WindowsHost>();
}

}  // namespace gputwin
