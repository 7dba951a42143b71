// `gputwin arch`, also known as offload-arch.

#include "src/base/names.h"
#include "src/base/text.h"
#include "src/doctor/absence.h"
#include "src/inventory/inventory.h"
#include "src/report/json_report.h"
#include "src/report/target_list.h"
#include "tools/cli/commands.h"
#include "tools/cli/list_flags.h"
#include "tools/cli/machine_option.h"

namespace gputwin {
namespace {

constexpr auto kHipApiFlag = OneOf<HipApiVersion>(
    "hip-api-version", "choose which version of hipGetDeviceProperties to call",
    {{"auto", HipApiVersion::kAuto},
     {"r0600", HipApiVersion::kR0600},
     {"r0000", HipApiVersion::kR0000},
     {"unversioned", HipApiVersion::kUnversioned}});
constexpr std::string_view kSources[] = {
    source::kKfd,  source::kHip,       source::kHsa, source::kCuda,
    source::kNvml, source::kLevelZero, source::kPci};

constexpr Flag kArchFlags[] = {
    kOnlyFlag,
    {"unique", "", "list each target once"},
    {"visible", "",
     "list only the GPUs that a program would see under CUDA_VISIBLE_DEVICES "
     "and similar variables, in the order in which it would see them"},
    {"discrete", "", "leave out integrated GPUs"},
    {"features", "", "add AMD's features, as in gfx90a:sramecc+:xnack-"},
    {"generic", "",
     "print the target of an AMD GPU's whole family, such as gfx11-generic, "
     "where there is one"},
    kFormatFlag,
    {"fallback", "LIST",
     "print these targets, such as gfx942,sm_90, if no GPU's target is found"},
    {.name = "source",
     .help = "ask only this driver or library; pci needs neither, and infers "
             "the target from the device's id",
     .words = kSources},
    kHipApiFlag,
    {"verbose", "", "show each step on standard error", "v"},
    kJsonFlag,
};

DetectOptions OptionsOf(const Invocation& invocation) {
  DetectOptions options;
  options.only = invocation.Chosen(kOnlyFlag);
  if (invocation.Chosen(kFormatFlag) == ListFormat::kNvcc && !options.only)
    options.only = Vendor::kNvidia;
  if (invocation.Has("source"))
    options.source = FindBackend(*invocation.Value("source"));
  options.visible = invocation.Has("visible");
  options.features = invocation.Has("features");
  // Looking at the bus takes longer than all the rest, and clang throws
  // standard error away, so it is done only where someone may read the result.
  options.explain = invocation.Has("verbose") || invocation.Has("json") ||
                    MachineName(invocation) ||
                    invocation.console().IsTerminal(Stream::kError);
  options.backend.trace = invocation.Has("verbose");
  options.backend.hip_api_version = invocation.Chosen(kHipApiFlag);
  options.timeout = invocation.timeout();
  return options;
}

void SayFindings(Invocation& invocation, const Inventory& inventory) {
  if (!invocation.Has("verbose"))
    return invocation.SayProblems(inventory.findings);
  for (const ProbeResult& source : inventory.sources) {
    for (const std::string& step : source.steps)
      invocation.Say(Cat(source.source, ": ", step));
    for (const Finding& finding : source.findings) invocation.Say(finding);
  }
}

absl::StatusOr<int> RunArch(Invocation& invocation) {
  const DetectOptions options = OptionsOf(invocation);
  absl::StatusOr<std::vector<ListedTarget>> fallback =
      std::vector<ListedTarget>();
  if (invocation.Has("fallback"))
    fallback = ParseTargets(*invocation.Value("fallback"));
  if (!fallback.ok()) {
    return absl::InvalidArgumentError(
        Cat("--fallback: ", fallback.status().message()));
  }
  const auto host = HostFor(invocation);
  if (!host.ok()) return host.status();

  const Inventory inventory = Detect(**host, options);
  const TargetStyle style{invocation.Has("features"), invocation.Has("generic"),
                          invocation.Has("discrete"), invocation.Has("unique")};
  std::vector<ListedTarget> targets = ListTargets(inventory.devices, style);
  SayFindings(invocation, inventory);
  invocation.SayEach(InferenceNotes(inventory));
  const Absence absence = ExplainAbsence(**host, inventory, options, targets);
  invocation.SayEach(absence.reasons);

  std::erase_if(*fallback, [&](const ListedTarget& target) {
    return options.only.value_or(target.vendor) != target.vendor;
  });
  const bool falls_back = targets.empty() && !fallback->empty();
  if (falls_back) {
    invocation.Say("using the targets of --fallback");
    targets = *std::move(fallback);
  }
  if (absence.may_be_image_build && !invocation.Has("fallback")) {
    invocation.Say(
        "no GPU is available while a container image is built, so name the "
        "targets yourself, as in --fallback=gfx942,sm_90");
  }
  if (invocation.Has("json")) {
    invocation.Print(ArchJson(inventory, targets, falls_back, absence.reasons));
  } else {
    const absl::StatusOr<std::string> text =
        FormatTargets(targets, invocation.Chosen(kFormatFlag));
    if (!text.ok()) return text.status();
    if (text->empty() && !targets.empty()) {
      invocation.Say(Cat("no GPU here has a target that --format=",
                         *invocation.Value("format"), " can express"));
      return kExitNo;
    }
    invocation.Print(*text);
  }
  if (!targets.empty()) return kExitYes;
  return absence.gpu_seems_present ? kExitUnnamedGpu : kExitNo;
}

constexpr Example kArchExamples[] = {
    {"", "Print the target of each GPU in this machine."},
    {"--machine=mixed --unique",
     "Print each target once, for a simulated machine that has a GPU of each "
     "vendor."},
    {"--format=clang --fallback=gfx942,sm_90",
     "Print the targets as options for clang. Where there is no GPU, as in an "
     "image build, use the given ones."},
};

constexpr ExitStatus kArchStatuses[] = {
    {"0", "At least one target was printed, from a GPU or from --fallback."},
    {"1",
     "No GPU was found, the options leave out every GPU, or --format cannot "
     "express any of the targets."},
    {"2", "An option is wrong, or the machine's recording cannot be read."},
    {"3",
     "A GPU seems to be present, but its target could not be found out. "
     "'gputwin doctor' looks for the cause."},
};

}  // namespace

constexpr Command kArchCommand{
    .name = "arch",
    .summary = "Print the compiler target of each GPU, as offload-arch does.",
    .manual = {"A target is the name by which a compiler knows a GPU, such as "
               "gfx942 or sm_90. Each GPU gets one line: first AMD's, then "
               "NVIDIA's, then Intel's. If no GPU is found, standard error "
               "gives the reason for each vendor.\n"
               "Under the names amdgpu-arch and nvptx-arch, only that vendor's "
               "GPUs are listed.",
               kArchExamples, kArchStatuses},
    .flags = kArchFlags,
    .run = RunArch};

}  // namespace gputwin
