#include "src/host/program_start.h"

namespace gputwin {

std::vector<std::string> StartProgram(int argc, char** argv,
                                      std::span<const Probe>) {
  return {argv, argv + argc};
}

}  // namespace gputwin
