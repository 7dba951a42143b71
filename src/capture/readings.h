// Readings: what differs from one moment to the next, such as a temperature.

#ifndef GPUTWIN_SRC_CAPTURE_READINGS_H_
#define GPUTWIN_SRC_CAPTURE_READINGS_H_

#include <string_view>

#include "src/snapshot/snapshot.h"

namespace gputwin {

// The files that hold one, in a PCI device's folder and in that of its sensors.
inline constexpr std::string_view kPciReadings[] = {"mem_info_vram_used",
                                                    "gpu_busy_percent"};
inline constexpr std::string_view kMonitorReadings[] = {
    "temp1_input", "temp2_input", "power1_average", "power1_input"};

// Removes them all, so that equal machines become equal snapshots.
void DropReadings(Snapshot& snapshot);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_CAPTURE_READINGS_H_
