// The command line of nvidia-smi.

#include <thread>

#include "fakes/tools/nvidia_smi.h"
#include "src/base/text.h"
#include "tools/cli/commands.h"

namespace gputwin {
namespace {

using View = NvidiaSmiOptions::View;

constexpr Flag kFlags[] = {
    {"list-gpus", "", "list each GPU's name and UUID", "L"},
    {"query", "", "report all that is known of each GPU", "q"},
    {"all", "", "the same as -q", "a"},
    {"display", "SECTIONS", "with -q, only these sections, such as MEMORY,ECC",
     "d"},
    {"xml-format", "", "with -q, print XML", "x"},
    {"query-gpu", "FIELDS", "print these fields, between commas"},
    {"query-compute-apps", "FIELDS", "print these fields of each process"},
    {"help-query-gpu", "", "list the fields of --query-gpu"},
    {"help-query-compute-apps", "", "list the fields of --query-compute-apps"},
    {"format", "FORMAT", "csv, then any of ,noheader and ,nounits"},
    {"id", "GPUS", "only these indices, UUIDs, serial numbers or PCI addresses",
     "i"},
    {"loop", "SECONDS", "print again after each such pause, until stopped",
     "l"},
    {"loop-ms", "MILLISECONDS", "the same, in milliseconds", "lms"},
    {"matrix", "", "after topo, show the paths between the GPUs", "m"},
    {"status", "", "after nvlink, show each link's speed", "s"},
    {"version", "", "show the versions of the driver, NVML and CUDA"},
};

// The flag that chooses each view, and the word that must come with it.
constexpr struct {
  std::string_view flag;
  View view;
  std::string_view operand = "";
} kViews[] = {{"list-gpus", View::kList},
              {"query", View::kReport},
              {"all", View::kReport},
              {"query-gpu", View::kGpuCsv},
              {"query-compute-apps", View::kProcessCsv},
              {"help-query-gpu", View::kGpuHelp},
              {"help-query-compute-apps", View::kProcessHelp},
              {"matrix", View::kTopology, "topo"},
              {"status", View::kNvlinks, "nvlink"},
              {"version", View::kVersion}};

// Nothing for options that do not go together.
std::optional<NvidiaSmiOptions> OptionsOf(const Invocation& invocation) {
  NvidiaSmiOptions options{.ids = invocation.Value("id"),
                           .format = invocation.Value("format").value_or("")};
  std::string_view operand;
  for (const auto& known : kViews) {
    if (!invocation.Has(known.flag)) continue;
    if (options.view != View::kTable) return std::nullopt;
    options.view = known.view;
    options.fields = invocation.Value(known.flag).value_or("");
    operand = known.operand;
  }
  if (Join(invocation.operands(), " ") != operand) return std::nullopt;
  const bool is_xml = invocation.Has("xml-format");
  const std::optional<std::string> sections = invocation.Value("display");
  if (!is_xml && !sections) return options;
  if (options.view != View::kReport || (is_xml && sections))
    return std::nullopt;
  if (is_xml) options.view = View::kXml;
  options.fields = sections.value_or("");
  return options;
}

absl::StatusOr<int> Run(Invocation& invocation) {
  std::optional<NvidiaSmiOptions> options = OptionsOf(invocation);
  std::optional<std::chrono::milliseconds> pause =
      ParseSeconds(invocation.Value("loop").value_or(""));
  if (const std::optional<std::string> text = invocation.Value("loop-ms")) {
    pause = std::chrono::milliseconds(DigitsValue(*text).value_or(0));
    if (pause->count() == 0) options.reset();
  }
  if (!options) {
    invocation.Print(
        "Invalid combination of input arguments. Please run 'nvidia-smi -h' "
        "for help.\n\n");
    return kExitBadInput;
  }
  while (true) {
    options->now = std::chrono::system_clock::now();
    const NvidiaSmiResult result =
        RunNvidiaSmi(invocation.system().loader(), *options);
    invocation.Print(result.output);
    if (!pause || result.exit_status != 0 || !invocation.output_status().ok())
      return result.exit_status;
    if (!options->format.ends_with("noheader")) options->format += ",noheader";
    std::this_thread::sleep_for(*pause);
  }
}

}  // namespace

constexpr Command kNvidiaSmiCommand{
    .name = "nvidia-smi",
    .operands = "[topo|nvlink]",
    .summary = "Describe NVIDIA GPUs, as nvidia-smi does.",
    .flags = kFlags,
    .run = Run,
    .looks_at_machine = false};

}  // namespace gputwin
