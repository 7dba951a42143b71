#ifndef GPUTWIN_FAKES_BUILDER_CUDA_ATTRIBUTES_H_
#define GPUTWIN_FAKES_BUILDER_CUDA_ATTRIBUTES_H_

#include <cstdint>

#include "fakes/builder/plan.h"

namespace gputwin::builder {

// Gives a modelled value to each CUDA attribute that `facts` lacks.
void AddCudaAttributes(const GpuModel& model, uint32_t sm, System system,
                       Facts& facts);

}  // namespace gputwin::builder

#endif  // GPUTWIN_FAKES_BUILDER_CUDA_ATTRIBUTES_H_
