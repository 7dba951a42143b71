#include "src/abi/nvml.h"

#include "fakes/runtimes/api.h"

namespace gputwin::fake {
namespace {

namespace nvml = abi::nvml;

// A recording has the total alone, because the use changes from one moment to
// the next. Such a GPU is modelled as idle.
int GetMemory(nvml::Device device, nvml::Memory* memory) {
  const int status =
      ServeQuery(nvml::kLibrary, nvml::kGetMemory.row, device, memory);
  if (status == abi::kSuccess && memory->free == 0 && memory->used == 0)
    memory->free = memory->total;
  return status;
}

}  // namespace

std::vector<Api::Export> NvmlFunctions() {
  return {{nvml::kGetMemory, GetMemory}};
}

}  // namespace gputwin::fake
