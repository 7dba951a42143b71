#include "fakes/built_in.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "fakes/builder/gpu_models.h"
#include "fakes/machine_builder.h"
#include "src/base/text.h"
#include "src/host/absl_text.h"

namespace gputwin {
namespace {

constexpr uint64_t kMaxGpus = 1024;

struct Machine {
  std::string_view name;
  std::string_view description = "";  // By default, the product's name.
  std::string_view products = "";     // Between spaces; by default, the name.
  GpuOptions options = {};            // For the last product.
  System system = System::kLinux;
  HipRuntime hip = HipRuntime::kHip6;
};

constexpr Machine kMachines[] = {
    {"mi50"},
    {"mi100"},
    {"mi210"},
    {"mi250x",
     "AMD Instinct MI250X, whose two dies are two GPUs",
     "",
     {.count = 2}},
    {"mi300a", "AMD Instinct MI300A, an APU"},
    {"mi300x"},
    {"mi300x-cpx",
     "AMD Instinct MI300X in eight partitions",
     "mi300x",
     {.partitions = 8}},
    {"mi325x"},
    {"mi350x", "", "", {}, System::kLinux, HipRuntime::kHip7},
    {"mi355x", "", "", {}, System::kLinux, HipRuntime::kHip7},
    {"mi210-rocm5",
     "AMD Instinct MI210 with HIP 5, which has only the old layout",
     "mi210",
     {},
     System::kLinux,
     HipRuntime::kHip5},
    {"mi210-new-layout",
     "AMD Instinct MI210; HIP's unversioned call fills the new layout",
     "mi210",
     {},
     System::kLinux,
     HipRuntime::kHip6NewLayoutEverywhere},
    {"rx6600"},
    {"rx6800xt"},
    {"rx7600"},
    {"rx7900xtx"},
    {"rx9070xt"},
    {"radeon780m", "AMD Radeon 780M, an APU"},
    {"radeon8060s", "AMD Radeon 8060S, an APU"},
    {"apu-and-discrete",
     "a desktop with a Radeon RX 7900 XTX and a Ryzen's integrated GPU",
     "rx7900xtx raphael"},
    {"v100"},
    {"t4"},
    {"a100"},
    {"a100-mig", "NVIDIA A100 in MIG mode", "a100", {.mig = true}},
    {"l40s"},
    {"h100"},
    {"h200"},
    {"b200"},
    {"rtx3090"},
    {"rtx4090"},
    {"rtx5090"},
    {"a770"},
    {"b580"},
    {"max1100"},
    {"arc140v", "Intel Arc 140V, integrated"},
    {"mixed", "a Radeon RX 7900 XTX, a GeForce RTX 4090 and an Arc B580",
     "rx7900xtx rtx4090 b580"},
    {"wsl-rtx4090",
     "WSL 2 with a GeForce RTX 4090",
     "rtx4090",
     {},
     System::kWsl},
    {"wsl-rx7900xtx",
     "WSL 2 with a Radeon RX 7900 XTX",
     "rx7900xtx",
     {},
     System::kWsl},
    {"windows-hip5",
     "Windows with HIP 5 and a Radeon RX 6800 XT",
     "rx6800xt",
     {},
     System::kWindows,
     HipRuntime::kHip5},
    {"windows-hip6",
     "Windows with HIP 6 and a Radeon RX 7900 XTX",
     "rx7900xtx",
     {},
     System::kWindows,
     HipRuntime::kHip6},
    {"windows-hip7",
     "Windows with HIP 7 and a Radeon RX 9070 XT",
     "rx9070xt",
     {},
     System::kWindows,
     HipRuntime::kHip7},
    {"no-gpu", "Linux with no GPU and no GPU software", " "},
};

std::vector<std::string_view> ProductsOf(const Machine& machine) {
  return Split(machine.products.empty() ? machine.name : machine.products, " ");
}

}  // namespace

std::vector<BuiltInSummary> BuiltInMachines() {
  std::vector<BuiltInSummary> summaries;
  for (const Machine& machine : kMachines) {
    std::vector<std::string> targets;
    std::string description(machine.description);
    for (const std::string_view product : ProductsOf(machine)) {
      const builder::GpuModel model = *builder::FindModel(product);
      targets.push_back(model.target);
      if (description.empty()) description = model.product;
    }
    if (const int count = machine.options.count * machine.options.partitions;
        count > 1) {
      Append(targets.back(), "*", count);
    }
    summaries.push_back({std::string(machine.name),
                         targets.empty() ? "-" : Join(targets, " "),
                         description});
  }
  return summaries;
}

absl::StatusOr<Snapshot> BuiltInMachine(std::string_view name) {
  const size_t colon = name.find(':');
  const Machine* machine = std::ranges::find(
      kMachines, absl::AsciiStrToLower(Absl(name.substr(0, colon))),
      &Machine::name);
  if (machine == std::end(kMachines)) {
    return absl::NotFoundError(
        Cat("there is no built-in machine \"", name, "\""));
  }
  const std::vector<std::string_view> products = ProductsOf(*machine);
  GpuOptions options = machine->options;
  if (colon != std::string_view::npos) {
    const uint64_t count = ParseNumber(name.substr(colon + 1)).value_or(0);
    const uint64_t most = kMaxGpus / options.partitions;
    if (products.empty()) {
      return absl::InvalidArgumentError(
          Cat(name, ": this machine takes no count"));
    }
    if (count < 1 || count > most) {
      return absl::InvalidArgumentError(
          Cat(name, ": expected a count of GPUs from 1 to ", most));
    }
    options.count = static_cast<int>(count);
  }
  MachineBuilder builder;
  for (size_t i = 0; i < products.size(); ++i) {
    builder.AddGpu(products[i],
                   i + 1 == products.size() ? options : GpuOptions());
  }
  return builder.SetSystem(machine->system).SetHipRuntime(machine->hip).Build();
}

}  // namespace gputwin
