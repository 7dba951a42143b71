// The GPUs of any snapshot, and the plan of a modelled machine that has them.

#ifndef GPUTWIN_FAKES_BUILDER_RECORDED_GPUS_H_
#define GPUTWIN_FAKES_BUILDER_RECORDED_GPUS_H_

#include <vector>

#include "fakes/builder/plan.h"
#include "src/inventory/inventory.h"

namespace gputwin::builder {

// Whatever the variables hide, with the readings. The devices are in the order
// of their PCI addresses, which is also nvidia-smi's.
Inventory SurveyOf(const Snapshot& snapshot);

// One card for each of the GPUs whose product or target is known, with what is
// recorded of it in place of the product's figures.
Plan PlanLike(const Inventory& inventory);

// A library's answers about the GPU; null if it does not list it.
Answers* AnswersAbout(const Facts& gpu, std::string_view library,
                      Snapshot& snapshot);

}  // namespace gputwin::builder

#endif  // GPUTWIN_FAKES_BUILDER_RECORDED_GPUS_H_
