// Tells what concerns GPUs from the rest of a machine's business, which gputwin
// neither shows nor records.

#ifndef GPUTWIN_SRC_HOST_GPU_WORDS_H_
#define GPUTWIN_SRC_HOST_GPU_WORDS_H_

#include <string>
#include <string_view>

namespace gputwin {

// Whether a shared library belongs to a GPU runtime or driver.
bool IsGpuLibrary(std::string_view path);

// The GPU drivers' lines of a kernel log, without priorities and time stamps.
// Of a long log the first 2,000 are kept, since drivers mostly fail as they
// start.
std::string GpuLinesOfKernelLog(std::string_view log);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_GPU_WORDS_H_
