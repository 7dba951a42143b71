#include "fakes/machine_builder.h"

#include <cstdio>
#include <cstdlib>

#include "fakes/builder/plan.h"
#include "src/abi/registry.h"
#include "src/base/text.h"

namespace gputwin {
namespace {

[[noreturn]] void Reject(const char* method, const std::string& argument,
                         const char* reason) {
  std::fprintf(stderr, "MachineBuilder::%s(\"%s\"): %s\n", method,
               argument.c_str(), reason);
  std::abort();
}

// Why a GPU cannot have these options; null if it can.
const char* FaultIn(const GpuOptions& options, Vendor vendor) {
  if (options.count < 0) return "count must not be negative";
  if (options.partitions < 1 || options.partitions > 8)
    return "partitions must be 1 to 8";
  if (vendor != Vendor::kAmd && options.partitions > 1)
    return "partitions are for AMD's GPUs";
  if (vendor == Vendor::kNvidia && options.denied_by_cgroup)
    return "denied_by_cgroup is for GPUs with a render node";
  if (vendor != Vendor::kNvidia && options.mig)
    return "mig is for NVIDIA's GPUs";
  return nullptr;
}

}  // namespace

MachineBuilder& MachineBuilder::AddGpu(std::string_view name,
                                       const GpuOptions& options) {
  gpus_.emplace_back(name, options);
  return *this;
}

MachineBuilder& MachineBuilder::SetSystem(System system) {
  system_ = system;
  return *this;
}

MachineBuilder& MachineBuilder::SetHipRuntime(HipRuntime runtime) {
  hip_runtime_ = runtime;
  return *this;
}

MachineBuilder& MachineBuilder::SetVariable(std::string name,
                                            std::string value) {
  variables_.insert_or_assign(std::move(name), std::move(value));
  return *this;
}

MachineBuilder& MachineBuilder::WithoutLibrary(std::string id) {
  if (abi::FindLibrary(id) == nullptr)
    Reject("WithoutLibrary", id, Cat("expected ", abi::LibraryIds()).c_str());
  removed_libraries_.push_back(std::move(id));
  return *this;
}

Snapshot MachineBuilder::Build() const {
  builder::Plan plan{system_, hip_runtime_};
  for (const auto& [name, options] : gpus_) {
    const std::optional<builder::GpuModel> model = builder::FindModel(name);
    if (!model) Reject("AddGpu", name, "no such product or target");
    if (const char* fault = FaultIn(options, model->vendor))
      Reject("AddGpu", name, fault);
    plan.AddCards(*model, options);
  }

  Snapshot snapshot = plan.Build();
  snapshot.environment = variables_;
  for (const std::string& id : removed_libraries_) snapshot.libraries.erase(id);
  return snapshot;
}

}  // namespace gputwin
