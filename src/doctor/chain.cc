// How far each GPU gets along the chain.

#include <algorithm>

#include "src/doctor/doctor.h"
#include "src/doctor/rules.h"
#include "src/host/errors.h"

namespace gputwin {
namespace {

constexpr const char* kNotRecorded = "not recorded";

std::string KernelState(const doctor::Examination& exam, const Device& gpu) {
  if (exam.InWsl() || exam.OnWindows()) return "Windows";
  if (const auto driver = gpu.facts.Get(fact::kKernelDriver))
    return driver->empty() ? "none" : *driver;
  if (gpu.facts.Get(fact::kKfdNode)) return "amdgpu";
  return doctor::IsUsable(gpu) ? "ok" : kNotRecorded;
}

std::string AccessState(const doctor::Examination& exam, const Device& gpu) {
  if (doctor::IsUsable(gpu)) return "ok";
  const std::vector<std::string> nodes = doctor::NodesOf(exam, gpu);
  for (const std::string& node : nodes) {
    const absl::Status access = doctor::AccessTo(exam, node);
    if (!access.ok()) return IsNotRecorded(access) ? kNotRecorded : "no";
  }
  return nodes.empty() ? kNotRecorded : "ok";
}

std::string LibraryState(const Device& gpu) {
  const Fact* usable = gpu.facts.Find(fact::kUsable.name);
  if (usable == nullptr) return kNotRecorded;
  return doctor::IsUsable(gpu) ? usable->source : "no";
}

std::string EnvironmentState(const doctor::Examination& exam,
                             const Device& gpu) {
  if (!exam.host().environment().GetVariables("").ok()) return kNotRecorded;
  return gpu.facts.Get(fact::kVisible) == false ? "hidden" : "ok";
}

std::vector<LinkState> ChainOf(const doctor::Examination& exam, size_t gpu,
                               std::span<const Diagnosis> diagnoses,
                               bool with_binaries) {
  const Device& device = exam.gpus()[gpu];
  std::vector<LinkState> chain = {{KernelState(exam, device)},
                                  {AccessState(exam, device)},
                                  {LibraryState(device)},
                                  {EnvironmentState(exam, device)}};
  if (with_binaries) {
    chain.push_back(
        {device.target().empty() || device.facts.Get(fact::kVisible) == false
             ? "-"
             : "ok"});
  }

  for (const Diagnosis& diagnosis : diagnoses) {
    // A KFD node that gave no GPU is not that of a GPU which KFD did give.
    const bool other_node = diagnosis.code.starts_with("kfd-node-") &&
                            device.facts.Get(fact::kKfdNode) &&
                            !device.target().empty();
    const bool concerns_it =
        diagnosis.gpus.empty()
            ? diagnosis.vendor == device.vendor && !other_node
            : std::ranges::count(diagnosis.gpus, gpu) > 0;
    const bool breaks = diagnosis.severity != Severity::kNote ||
                        diagnosis.stage == Stage::kAccess ||
                        diagnosis.code == "runtime-missing" ||
                        diagnosis.code == "binary-unknown";
    const auto stage = static_cast<size_t>(diagnosis.stage);
    if (concerns_it && breaks && stage < chain.size() && !chain[stage].problem)
      chain[stage] = {diagnosis.code, diagnosis.severity};
  }
  // Past a break in the machine, the later links were never reached.
  bool broken = false;
  for (LinkState& link :
       std::span(chain).first(static_cast<size_t>(Stage::kBinary))) {
    if (broken && !link.problem) link.text = "-";
    broken |= link.problem && !doctor::IsUsable(device);
  }
  return chain;
}

}  // namespace

std::vector<std::vector<LinkState>> Chains(const Host& host,
                                           const Inventory& inventory,
                                           std::span<const Diagnosis> diagnoses,
                                           bool with_binaries) {
  const doctor::Examination exam(host, inventory, {});
  std::vector<std::vector<LinkState>> chains;
  chains.reserve(exam.gpus().size());
  for (size_t gpu = 0; gpu < exam.gpus().size(); ++gpu)
    chains.push_back(ChainOf(exam, gpu, diagnoses, with_binaries));
  return chains;
}

}  // namespace gputwin
