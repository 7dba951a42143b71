// What the files of libnvidia-ml share. They hold the functions that have no
// row, because their answers follow from those of others.

#ifndef GPUTWIN_FAKES_SHARED_NVML_CALLS_H_
#define GPUTWIN_FAKES_SHARED_NVML_CALLS_H_

#include <string>
#include <vector>

#include "fakes/shared/library.h"
#include "src/abi/nvml_extras.h"

namespace gputwin::fake {

namespace nvml = abi::nvml;

// Calls the function of a row.
template <typename... Arguments>
int Ask(const char* row, Arguments... arguments) {
  return Discover(abi::Entry<int(Arguments...)>{row}, arguments...);
}
// Empty if the call fails.
std::string AskText(const char* row, nvml::Device device);

// Whether NVML has started, and this is the handle of a GPU or an instance.
int CheckHandle(nvml::Device device);
// Leaves out a GPU whose handle is refused.
int ListGpus(std::vector<nvml::Device>& gpus);

bool IsInstance(nvml::Device device);
// The GPU itself, or the one that has this instance.
nvml::Device GpuOf(nvml::Device device);
std::vector<nvml::Device> InstancesOf(nvml::Device gpu);

// `count` holds the room in `out`, and then the size of the list.
template <typename T>
int GiveList(int status, unsigned* count, T* out, const std::vector<T>& list) {
  if (status != abi::kSuccess) return status;
  if (count == nullptr) return nvml::kInvalidArgument;
  const bool fits = list.size() <= (out == nullptr ? 0 : *count);
  *count = list.size();
  if (fits) std::ranges::copy(list, out);
  return fits ? abi::kSuccess : nvml::kInsufficientSize;
}

Interface::Functions HandleFunctions();
Interface::Functions InstanceFunctions();
Interface::Functions ProcessFunctions();

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_NVML_CALLS_H_
