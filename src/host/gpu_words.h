// Tells what concerns GPUs from the rest of a machine's business, which gputwin
// neither shows nor records.

#ifndef GPUTWIN_SRC_HOST_GPU_WORDS_H_
#define GPUTWIN_SRC_HOST_GPU_WORDS_H_

#include <string>
#include <string_view>

namespace gputwin {

// The Linux drivers that bind to a GPU, as the PCI bus names them.
inline constexpr std::string_view kGpuDrivers[] = {
    "amdgpu", "i915", "nouveau", "nvidia", "radeon", "vfio-pci", "xe"};

// A driver's or module's name as /sys/module spells it: "vfio_pci".
std::string ModuleName(std::string_view name);

// Whether a shared library belongs to a GPU runtime or driver.
bool IsGpuLibrary(std::string_view path);

// The lines of a kernel log that the GPU drivers wrote themselves, and the
// kernel's refusals of unsigned modules, without priorities and time stamps.
// Another line is left out even if it mentions a driver.
std::string GpuLinesOfKernelLog(std::string_view log);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_GPU_WORDS_H_
