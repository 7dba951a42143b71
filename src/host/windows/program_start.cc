#include "src/host/program_start.h"

#include "src/host/windows/probe_child.h"
#include "src/host/windows/win32.h"

namespace gputwin {

std::vector<std::string> StartProgram(int, char**,
                                      std::span<const Probe> probes) {
  // main's own arguments have lost what the ANSI code page cannot express.
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (const wchar_t* word : std::span(wide, count))
    words.push_back(windows::Narrow(word));
  LocalFree(static_cast<void*>(wide));
  windows::ServeProbeIfAsked(words, probes);
  return words;
}

}  // namespace gputwin
