// Cuts an NVIDIA GPU into MIG instances.

#ifndef GPUTWIN_FAKES_BUILDER_MIG_H_
#define GPUTWIN_FAKES_BUILDER_MIG_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "fakes/builder/gpu_models.h"
#include "src/snapshot/snapshot.h"

namespace gputwin::builder {

bool HasMigProfiles(const GpuModel& model);

// Reads "3g.40gb,1g.10gb", or "off" for no instance. An error lists the
// product's profiles.
absl::StatusOr<std::vector<MigInstance>> ParseMigLayout(
    const GpuModel& model, std::string_view layout);

// Rewrites both libraries' answers about a GPU for the model's instances. CUDA
// gets the first, or the whole GPU if there is none.
void WriteMig(const GpuModel& model, Answers& nvml, Answers& cuda);

}  // namespace gputwin::builder

#endif  // GPUTWIN_FAKES_BUILDER_MIG_H_
