// The one executable, under all its names.

#include "src/host/local_files.h"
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

}  // namespace
}  // namespace gputwin

int main(int argc, char** argv) {
  gputwin::EnterUsersDirectory();
  gputwin::SystemConsole console;
  return gputwin::RunCommandLine(std::vector<std::string>(argv, argv + argc),
                                 *gputwin::NewSystemHost(), console);
}
