// The names of the backends and the codes of their findings. Reports and the
// public structs hold them as strings. FindingCode uses these constants, so
// that a misspelt name does not compile.

#ifndef GPUTWIN_SRC_BASE_NAMES_H_
#define GPUTWIN_SRC_BASE_NAMES_H_

#include <string>
#include <string_view>

namespace gputwin {

// A name of one kind, which turns into a string but is not made from one by
// accident.
template <typename Kind>
struct TypedName {
  constexpr explicit TypedName(std::string_view text) : name(text) {}

  constexpr operator std::string_view() const { return name; }
  operator std::string() const { return std::string(name); }

  bool operator==(const TypedName&) const = default;
  constexpr bool operator==(std::string_view text) const {
    return name == text;
  }

  std::string_view name;
};

// A backend, or the vendor library that it asks.
using SourceId = TypedName<struct SourceKind>;

namespace source {

inline constexpr SourceId kKfd{"kfd"};
inline constexpr SourceId kHsa{"hsa"};
inline constexpr SourceId kHip{"hip"};
inline constexpr SourceId kCuda{"cuda"};
inline constexpr SourceId kNvml{"nvml"};
inline constexpr SourceId kLevelZero{"level_zero"};
inline constexpr SourceId kPci{"pci"};
inline constexpr SourceId kTargetList{"target_list"};

}  // namespace source

// The stable code of a finding or a diagnosis.
using FindingCode = TypedName<struct CodeKind>;

namespace code {

inline constexpr FindingCode kCudaStub{"cuda-stub"};
inline constexpr FindingCode kDriverMismatch{"driver-mismatch"};
inline constexpr FindingCode kKfdAbsent{"kfd-absent"};
inline constexpr FindingCode kKfdFileUnreadable{"kfd-file-unreadable"};
inline constexpr FindingCode kKfdNodeMalformed{"kfd-node-malformed"};
inline constexpr FindingCode kKfdNodeUnnamed{"kfd-node-unnamed"};
inline constexpr FindingCode kKfdNodeUnreadable{"kfd-node-unreadable"};
inline constexpr FindingCode kKfdUnreadable{"kfd-unreadable"};
inline constexpr FindingCode kNodeDenied{"node-denied"};
inline constexpr FindingCode kNotRecorded{"not-recorded"};
inline constexpr FindingCode kOverrideMalformed{"override-malformed"};
inline constexpr FindingCode kPciAbsent{"pci-absent"};
inline constexpr FindingCode kPciGpuUnnamed{"pci-gpu-unnamed"};
inline constexpr FindingCode kPciUnreadable{"pci-unreadable"};
inline constexpr FindingCode kProbeNotStarted{"probe-not-started"};
inline constexpr FindingCode kPropertyUnreadable{"property-unreadable"};
inline constexpr FindingCode kRuntimeBadAnswer{"runtime-bad-answer"};
inline constexpr FindingCode kRuntimeCrashed{"runtime-crashed"};
inline constexpr FindingCode kRuntimeError{"runtime-error"};
inline constexpr FindingCode kRuntimeExited{"runtime-exited"};
inline constexpr FindingCode kRuntimeHung{"runtime-hung"};
inline constexpr FindingCode kRuntimeLoadFailed{"runtime-load-failed"};
inline constexpr FindingCode kRuntimeMissing{"runtime-missing"};
inline constexpr FindingCode kRuntimeNoDevice{"runtime-no-device"};
inline constexpr FindingCode kRuntimePrinted{"runtime-printed"};
inline constexpr FindingCode kRuntimeSymbolMissing{"runtime-symbol-missing"};
inline constexpr FindingCode kSourcesDisagree{"sources-disagree"};
inline constexpr FindingCode kTargetListUnknown{"target-list-unknown"};
inline constexpr FindingCode kTargetListUnreadable{"target-list-unreadable"};

}  // namespace code
}  // namespace gputwin

#endif  // GPUTWIN_SRC_BASE_NAMES_H_
