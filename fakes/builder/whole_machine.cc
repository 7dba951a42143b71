// Puts a plan's views together.

#include "fakes/builder/nvml_details.h"
#include "fakes/builder/plan.h"
#include "src/base/text.h"
#include "src/target/amd.h"

namespace gputwin::builder {
namespace {

void AddAmd(const Plan& plan, Snapshot& snapshot) {
  std::vector<AmdNode> nodes;
  for (const Card& card : plan.CardsOf(Vendor::kAmd)) {
    const AmdProcessor* known = FindAmdProcessor(card.model.target);
    const std::string features =
        known == nullptr
            ? ""
            : Cat(!known->sramecc                                 ? ""
                  : card.model.facts.Get(fact::kSramecc) == false ? ":sramecc-"
                                                                  : ":sramecc+",
                  known->xnack ? ":xnack-" : "");
    for (int partition = 0; partition < card.options.partitions; ++partition) {
      nodes.push_back({card, static_cast<uint32_t>(partition),
                       *AmdVersionOfProcessor(card.model.target), features});
    }
  }
  if (nodes.empty()) return;
  if (plan.system == System::kLinux) AddKfd(nodes, snapshot);
  std::erase_if(nodes, [](const AmdNode& node) {
    return node.card.options.denied_by_cgroup;
  });
  AddHip(plan, nodes, snapshot);
  if (plan.system != System::kWindows) AddHsa(plan, nodes, snapshot);
}

void AddLinux(const Plan& plan, Snapshot& snapshot) {
  snapshot.user = {1000, "user", {kVideoGroup, kRenderGroup, 1000}};
  AddFile(snapshot, "/etc/group",
          Cat("video:x:", kVideoGroup, ":user\nrender:x:", kRenderGroup,
              ":user\n"));
  AddFile(snapshot, "/proc/cpuinfo", Cat("model name\t: ", kCpuName, "\n"));
  AddFolder(snapshot, "/sys/bus/pci/devices");
  const bool wsl = plan.system == System::kWsl;
  AddFile(snapshot, "/proc/sys/kernel/osrelease",
          wsl ? "6.6.87.2-microsoft-standard-WSL2\n" : "6.17.0\n");
  if (!wsl) return AddPci(plan, snapshot);
  // The GPUs are behind one node, and the Windows driver brings the libraries.
  AddDeviceNode(snapshot, "/dev/dxg", 0666, 0);
  AddFile(snapshot, "/usr/lib/wsl/lib/libdxcore.so", "");
}

}  // namespace

void Plan::AddCards(const GpuModel& model, const GpuOptions& options) {
  constexpr uint32_t kFirstBus = 3;
  constexpr uint32_t kCardsInDomain = 240;
  for (int i = 0; i < options.count; ++i) {
    const auto number = static_cast<uint32_t>(cards.size());
    const uint32_t minor = cards.empty() ? 128
                                         : cards.back().render_minor +
                                               cards.back().options.partitions;
    cards.push_back({model, options, number, number / kCardsInDomain,
                     kFirstBus + number % kCardsInDomain, 0, minor});
    if (options.mig) {
      cards.back().model.instances = {
          {"", model.units / 2, model.memory_bytes >> 21}};
    }
  }
}

Snapshot Plan::Build() const {
  Snapshot snapshot{.closed = true,
                    .modelled = true,
                    .os = system == System::kWindows ? "windows" : "linux",
                    .environment = StringMap<std::string>()};
  if (system != System::kWindows) AddLinux(*this, snapshot);
  AddAmd(*this, snapshot);
  AddNvidia(*this, snapshot);
  AddNvmlDetails(*this, snapshot);
  AddIntel(*this, snapshot);
  return snapshot;
}

}  // namespace gputwin::builder
