#ifndef GPUTWIN_SRC_HOST_SYSTEM_HOST_H_
#define GPUTWIN_SRC_HOST_SYSTEM_HOST_H_

#include <memory>

#include "src/host/host.h"

namespace gputwin {

// The machine that this process runs on. Its probes run in child processes.
std::unique_ptr<Host> NewSystemHost();

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_SYSTEM_HOST_H_
