// What the files of libcuda share, and how libcudart reaches them.

#ifndef GPUTWIN_FAKES_SHARED_CUDA_CALLS_H_
#define GPUTWIN_FAKES_SHARED_CUDA_CALLS_H_

#include "fakes/shared/library.h"

namespace gputwin::fake {

// Under this name, cuGetProcAddress gives libcuda's FindFunction. With it the
// runtime calls the driver without adding to the trace.
inline constexpr char kFindFunction[] = "gputwinFindFunction";

// Whether the driver has started, and has such a device.
int CheckDevice(int device);
// Whether it has started, and the thread has a context.
int InContext();

// Each device has one context.
constexpr Word ContextOf(int device) { return device + 1; }
constexpr int DeviceOf(Word context) { return static_cast<int>(context) - 1; }

Interface::Functions ContextFunctions();
Interface::Functions MemoryFunctions();
Interface::Functions PeerFunctions();
Interface::Functions StreamFunctions();

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_CUDA_CALLS_H_
