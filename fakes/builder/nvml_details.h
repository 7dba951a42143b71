// The answers of NVML that are modelled: those that no recording of a product
// holds, and the state of a GPU that is idle and sound.

#ifndef GPUTWIN_FAKES_BUILDER_NVML_DETAILS_H_
#define GPUTWIN_FAKES_BUILDER_NVML_DETAILS_H_

#include <cstdint>
#include <span>

#include "fakes/builder/plan.h"

namespace gputwin::builder {

// Each of these keeps the answers that are there, the refusals too.

// Adds what follows from each NVIDIA card's product and place.
void AddNvmlDetails(const Plan& plan, Snapshot& snapshot);

// Adds the readings, and what each NVLink and pair of GPUs can do. Returns
// whether it added any.
bool AddIdleNvmlState(std::span<Answers> gpus);

// The PCI subclass of an NVIDIA card: 0 for VGA, and 2 for a 3D controller.
uint32_t NvidiaSubclassOf(const GpuModel& model);

}  // namespace gputwin::builder

#endif  // GPUTWIN_FAKES_BUILDER_NVML_DETAILS_H_
