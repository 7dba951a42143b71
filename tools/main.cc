// The one executable, under all its names.

#include <cstdlib>
#include <new>

#include "src/backends/runtime_probe.h"
#include "src/capture/sweep.h"
#include "src/host/local_files.h"
#include "src/host/program_start.h"
#include "src/host/system_host.h"
#include "tools/cli/commands.h"

namespace gputwin {
namespace {

class SystemConsole final : public Console {
 public:
  absl::Status Write(Stream stream, std::string_view bytes) override {
    return WriteStream(stream, bytes);
  }
  bool IsTerminal(Stream stream) const override {
    return gputwin::IsTerminal(stream);
  }
};

// Allocates nothing.
[[noreturn]] void ExitOutOfMemory() {
  WriteStream(Stream::kError, "gputwin: error: out of memory\n").IgnoreError();
  std::_Exit(kExitBadInput);
}

std::vector<Probe> AllProbes() {
  std::vector<Probe> probes = {RuntimeProbe()};
  for (const Probe& probe : CaptureProbes()) probes.push_back(probe);
  return probes;
}

}  // namespace
}  // namespace gputwin

int main(int argc, char** argv) {
  std::set_new_handler(gputwin::ExitOutOfMemory);
  const std::vector<std::string> words =
      gputwin::StartProgram(argc, argv, gputwin::AllProbes());
  gputwin::EnterUsersDirectory();
  gputwin::SystemConsole console;
  return gputwin::RunCommandLine(words, *gputwin::NewSystemHost(), console);
}
