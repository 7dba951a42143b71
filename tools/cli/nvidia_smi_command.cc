// The command line of nvidia-smi.

#include <thread>

#include "fakes/tools/nvidia_smi.h"
#include "src/base/text.h"
#include "tools/cli/commands.h"

namespace gputwin {
namespace {

using View = NvidiaSmiOptions::View;

constexpr Flag kNvidiaSmiFlags[] = {
    {"list-gpus", "", "list each GPU's name and UUID", "L"},
    {"query", "", "report all that is known of each GPU", "q"},
    {"all", "", "the same as -q", "a"},
    {"display", "SECTIONS", "with -q, only these sections, such as MEMORY,ECC",
     "d"},
    {"xml-format", "", "with -q, print XML", "x"},
    {"query-gpu", "FIELDS",
     "print these fields of each GPU, separated by commas"},
    {"query-compute-apps", "FIELDS", "print these fields of each process"},
    {"help-query-gpu", "", "list the fields of --query-gpu"},
    {"help-query-compute-apps", "", "list the fields of --query-compute-apps"},
    {"format", "FORMAT",
     "how to print the fields: csv, optionally with noheader and nounits, as "
     "in csv,noheader"},
    {"id", "GPUS",
     "show only the GPUs with these indices, UUIDs, serial numbers or PCI "
     "addresses",
     "i"},
    {"loop", "SECONDS", "repeat the report at this interval, until stopped",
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
std::optional<NvidiaSmiOptions> SmiOptionsOf(const Invocation& invocation) {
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

absl::StatusOr<int> RunNvidiaSmi(Invocation& invocation) {
  std::optional<NvidiaSmiOptions> options = SmiOptionsOf(invocation);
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

constexpr Example kNvidiaSmiExamples[] = {
    {"", "Show the table of two simulated H100s.", "gputwin run h100:2 -- "},
    {"--query-gpu=name,memory.total --format=csv",
     "Print chosen fields of each GPU.", "gputwin run t4 -- "},
    {"topo -m", "Show how the GPUs are connected.", "gputwin run h100:4 -- "},
};

constexpr ExitStatus kNvidiaSmiStatuses[] = {
    {"0", "The report was printed."},
    {"2",
     "An option or a field is not known, or the options do not go together."},
    {"6", "There is no GPU, or none that -i names."},
    {"9", "NVIDIA's kernel driver is not loaded."},
    {"12", "The NVML library is not installed."},
    {"other",
     "A call to NVML failed, and the status is NVML's error number: 15 for a "
     "lost GPU, or 18 if the driver and the library have different versions."},
};

}  // namespace

constexpr Command kNvidiaSmiCommand{
    .name = "nvidia-smi",
    .operands = "[topo|nvlink]",
    .summary = "Describe NVIDIA GPUs, as nvidia-smi does.",
    .manual =
        {"This is gputwin's stand-in for NVIDIA's tool, which 'gputwin run' "
         "puts on the PATH of a simulated machine with NVIDIA's driver. It "
         "asks the NVML library, and cannot change a GPU's settings.",
         kNvidiaSmiExamples, kNvidiaSmiStatuses},
    .flags = kNvidiaSmiFlags,
    .run = RunNvidiaSmi,
    .looks_at_machine = false};

}  // namespace gputwin
