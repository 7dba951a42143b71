// Runs the command line inside a test.

#ifndef GPUTWIN_TOOLS_CLI_TEST_CONSOLE_H_
#define GPUTWIN_TOOLS_CLI_TEST_CONSOLE_H_

#include <string>
#include <string_view>
#include <vector>

#include "fakes/simulated_host.h"
#include "tools/cli/commands.h"

namespace gputwin {

struct TestConsole final : Console {
  absl::Status Write(Stream stream, std::string_view bytes) override {
    (stream == Stream::kOutput ? output : error) += bytes;
    return absl::OkStatus();
  }
  bool IsTerminal(Stream) const override { return is_terminal; }

  bool is_terminal = false;
  std::string output;
  std::string error;
  int exit_status = 0;
};

// `line` has spaces between its words. `system` stands for the real machine.
inline TestConsole RunLine(std::string_view line, const Host& system) {
  const std::vector<std::string_view> words = Split(line, " ");
  TestConsole console;
  console.exit_status = RunCommandLine(
      std::vector<std::string>(words.begin(), words.end()), system, console);
  return console;
}

inline TestConsole RunLine(std::string_view line,
                           const Snapshot& system = {.closed = true}) {
  return RunLine(line, SimulatedHost(system));
}

}  // namespace gputwin

#endif  // GPUTWIN_TOOLS_CLI_TEST_CONSOLE_H_
