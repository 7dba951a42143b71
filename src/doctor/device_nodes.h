// The device nodes through which a program reaches a GPU.

#ifndef GPUTWIN_SRC_DOCTOR_DEVICE_NODES_H_
#define GPUTWIN_SRC_DOCTOR_DEVICE_NODES_H_

#include <span>
#include <string>
#include <vector>

#include "src/doctor/examination.h"

namespace gputwin::doctor {

// The nodes that a program needs; none if the GPU's driver is not known.
std::vector<std::string> NodesOf(const Examination& exam, const Device& gpu);

// Whether this process may use a node.
absl::Status AccessTo(const Examination& exam, const std::string& node);

// The error of the first node that this process may not use.
absl::Status AccessToAll(const Examination& exam,
                         std::span<const std::string> nodes);

}  // namespace gputwin::doctor

#endif  // GPUTWIN_SRC_DOCTOR_DEVICE_NODES_H_
