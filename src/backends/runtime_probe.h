// Takes a backend that asks a vendor library into a probe and back:
//
//   1. FindLibrary gives the candidates. If there are none, NoLibrary answers.
//   2. The host's ProbeRunner runs the request from NewRuntimeRequest.
//   3. ResultOfProbe reads its outcome.

#ifndef GPUTWIN_SRC_BACKENDS_RUNTIME_PROBE_H_
#define GPUTWIN_SRC_BACKENDS_RUNTIME_PROBE_H_

#include <span>
#include <string>
#include <vector>

#include "src/backends/backend.h"

namespace gputwin {

// The one probe of all such backends.
Probe RuntimeProbe();

absl::StatusOr<std::vector<std::string>> FindLibrary(const Host& host,
                                                     const Backend& backend);

// The result where FindLibrary gave no file, or `error`.
ProbeResult NoLibrary(const Host& host, const Backend& backend,
                      const absl::Status& error);

// The probe uses the first of `candidates` that loads.
ProbeRequest NewRuntimeRequest(const Backend& backend,
                               std::span<const std::string> candidates,
                               const BackendOptions& options);

// A crash, a hang, an exit and stray output each become a finding.
ProbeResult ResultOfProbe(const Backend& backend, const ProbeOutcome& outcome);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_BACKENDS_RUNTIME_PROBE_H_
