// `gputwin capture`.

#include <utility>

#include "src/base/text.h"
#include "src/capture/archive.h"
#include "src/capture/format.h"
#include "src/capture/redact.h"
#include "src/capture/sweep.h"
#include "tools/cli/commands.h"
#include "tools/cli/machine_option.h"

namespace gputwin {
namespace {

constexpr Flag kCaptureFlags[] = {
    {"output", "FILE",
     "write to this file (required); a name that ends in .gz is compressed, "
     "and - is standard output",
     "o"},
    {"no-redact", "",
     "keep what is normally replaced or left out for privacy: names, whole "
     "paths, serial numbers, UUIDs and further environment variables"},
    {"readings", "",
     "also record values that change over time, such as temperatures and used "
     "memory"},
};

absl::StatusOr<Snapshot> Record(const Invocation& invocation) {
  const std::optional<std::string> name = MachineName(invocation);
  if (!name) {
    const auto host = HostFor(invocation);
    if (!host.ok()) return host.status();
    return (invocation.Has("readings") ? SweepWithReadings : Sweep)(
        **host, invocation.timeout());
  }
  absl::StatusOr<OpenOptions> options = OpenOptionsOf(invocation);
  if (!options.ok()) return options.status();
  options->readings = invocation.Has("readings");
  return OpenSnapshot(*name, *options);
}

absl::StatusOr<int> RunCapture(Invocation& invocation) {
  const std::string path = invocation.Value("output").value_or("");
  if (path.empty()) {
    return absl::InvalidArgumentError(
        "capture needs a file to write: -o FILE, or -o - for standard output");
  }
  for (const std::string_view suffix :
       {".xz", ".zst", ".bz2", ".zip", ".tar", ".tar.gz", ".tgz"}) {
    if (path.ends_with(suffix)) {
      return absl::InvalidArgumentError(
          Cat(path,
              ": a capture is JSON, plain or with gzip; name it .json or "
              ".json.gz"));
    }
  }
  absl::StatusOr<Snapshot> snapshot = Record(invocation);
  if (!snapshot.ok()) return snapshot.status();
  const bool redacts = !invocation.Has("no-redact");
  if (redacts) snapshot = Redact(*std::move(snapshot));

  absl::StatusOr<std::string> bytes = WriteCapture(*snapshot);
  if (path.ends_with(".gz")) bytes = Gzip(*bytes);
  if (!bytes.ok()) return bytes.status();
  if (path == "-") {
    invocation.Print(*bytes);
    return kExitYes;
  }
  if (const absl::Status written = WriteFileAtomically(path, *bytes);
      !written.ok()) {
    return absl::Status(written.code(), Cat(path, ": ", written.message()));
  }
  invocation.Say(Cat("wrote ", path, " (", (bytes->size() + 1023) / 1024,
                     " KiB), with names and UUIDs ",
                     redacts ? "replaced" : "left as they are"));
  return kExitYes;
}

constexpr Example kCaptureExamples[] = {
    {"-o machine.json.gz", "Record this machine in a compressed file."},
    {"--machine=h100:8 --fault=gpu3.gpu-off-bus -o broken.json",
     "Save a simulated machine that has lost a GPU, for use in a test."},
};

constexpr ExitStatus kCaptureStatuses[] = {
    {"0",
     "The capture was written. A machine with no GPU, or with a broken one, is "
     "recorded too."},
    {"2",
     "An option is wrong, the machine's recording cannot be read, or the file "
     "cannot be written."},
};

}  // namespace

constexpr Command kCaptureCommand{
    .name = "capture",
    .summary = "Record a machine in one file, for a bug report or a test.",
    .manual = {"A capture is a JSON file that holds what the kernel and the "
               "vendors' libraries say about the GPUs. Give it to another "
               "command as --machine=FILE, or to 'gputwin run', to replay the "
               "machine anywhere. Names, serial numbers and UUIDs are "
               "replaced, unless you give --no-redact.",
               kCaptureExamples, kCaptureStatuses},
    .flags = kCaptureFlags,
    .run = RunCapture};

}  // namespace gputwin
