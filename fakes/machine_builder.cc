#include "fakes/machine_builder.h"

#include <cstdio>
#include <cstdlib>

#include "fakes/builder/plan.h"
#include "src/abi/registry.h"
#include "src/base/text.h"
#include "src/target/amd.h"

namespace gputwin {
namespace {

using builder::AddFile;
using builder::AmdNode;
using builder::Plan;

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

void AddCard(const builder::GpuModel& model, const GpuOptions& options,
             Plan& plan) {
  constexpr uint32_t kFirstBus = 3;
  constexpr uint32_t kCardsInDomain = 240;
  const auto number = static_cast<uint32_t>(plan.cards.size());
  const uint32_t minor = plan.cards.empty()
                             ? 128
                             : plan.cards.back().render_minor +
                                   plan.cards.back().options.partitions;
  plan.cards.push_back({model, options, number, number / kCardsInDomain,
                        kFirstBus + number % kCardsInDomain, 0, minor});
}

void AddAmd(const Plan& plan, Snapshot& snapshot) {
  std::vector<AmdNode> nodes;
  for (const builder::Card& card : plan.CardsOf(Vendor::kAmd)) {
    const AmdProcessor* known = FindAmdProcessor(card.model.target);
    const std::string features = known == nullptr
                                     ? ""
                                     : Cat(known->sramecc ? ":sramecc+" : "",
                                           known->xnack ? ":xnack-" : "");
    for (int partition = 0; partition < card.options.partitions; ++partition) {
      nodes.push_back({card, static_cast<uint32_t>(partition),
                       *AmdVersionOfProcessor(card.model.target), features});
    }
  }
  if (nodes.empty()) return;
  if (plan.system == System::kLinux) builder::AddKfd(nodes, snapshot);
  std::erase_if(nodes, [](const AmdNode& node) {
    return node.card.options.denied_by_cgroup;
  });
  builder::AddHip(plan, nodes, snapshot);
  if (plan.system != System::kWindows) builder::AddHsa(plan, nodes, snapshot);
}

void AddLinux(const Plan& plan, Snapshot& snapshot) {
  snapshot.user = {
      1000, "user", {builder::kVideoGroup, builder::kRenderGroup, 1000}};
  AddFile(snapshot, "/etc/group",
          Cat("video:x:", builder::kVideoGroup,
              ":user\nrender:x:", builder::kRenderGroup, ":user\n"));
  AddFile(snapshot, "/proc/cpuinfo",
          Cat("model name\t: ", builder::kCpuName, "\n"));
  builder::AddFolder(snapshot, "/sys/bus/pci/devices");
  const bool wsl = plan.system == System::kWsl;
  AddFile(snapshot, "/proc/sys/kernel/osrelease",
          wsl ? "6.6.87.2-microsoft-standard-WSL2\n" : "6.17.0\n");
  if (!wsl) return builder::AddPci(plan, snapshot);
  // The GPUs are behind one node, and the Windows driver brings the libraries.
  builder::AddDeviceNode(snapshot, "/dev/dxg", 0666, 0);
  AddFile(snapshot, "/usr/lib/wsl/lib/libdxcore.so", "");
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
  Plan plan{system_, hip_runtime_};
  for (const auto& [name, options] : gpus_) {
    const std::optional<builder::GpuModel> model = builder::FindModel(name);
    if (!model) Reject("AddGpu", name, "no such product or target");
    if (const char* fault = FaultIn(options, model->vendor))
      Reject("AddGpu", name, fault);
    for (int i = 0; i < options.count; ++i) AddCard(*model, options, plan);
  }

  Snapshot snapshot{.closed = true,
                    .modelled = true,
                    .os = system_ == System::kWindows ? "windows" : "linux",
                    .environment = variables_};
  if (system_ != System::kWindows) AddLinux(plan, snapshot);
  AddAmd(plan, snapshot);
  builder::AddNvidia(plan, snapshot);
  builder::AddIntel(plan, snapshot);
  for (const std::string& id : removed_libraries_) snapshot.libraries.erase(id);
  return snapshot;
}

}  // namespace gputwin
