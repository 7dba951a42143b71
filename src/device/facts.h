// What is known about a device or a runtime. Every fact is optional, and knows
// where it came from and how far it can be trusted.

#ifndef GPUTWIN_SRC_DEVICE_FACTS_H_
#define GPUTWIN_SRC_DEVICE_FACTS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

namespace gputwin {

enum class Basis {
  kRead,      // The machine said so.
  kInferred,  // Worked out from something else, such as a PCI id.
  kModelled,  // From a machine that was written, not recorded.
};

// "read", "inferred" or "modelled".
std::string_view BasisName(Basis basis);

struct Fact {
  using Value = std::variant<bool, uint64_t, std::string>;

  // "yes", "no", the number or the text.
  std::string ToString() const;

  Value value;
  Basis basis = Basis::kRead;
  std::string source;  // The backend's name.
};

// Names a fact and its type.
template <typename T>
struct Key {
  std::string_view name;
};

class Facts {
 public:
  using Map = std::map<std::string, Fact, std::less<>>;

  const Fact* Find(std::string_view name) const;

  template <typename T>
  std::optional<T> Get(Key<T> key) const {
    const Fact* fact = Find(key.name);
    const T* value = fact == nullptr ? nullptr : std::get_if<T>(&fact->value);
    return value == nullptr ? std::nullopt : std::optional<T>(*value);
  }
  // For a fact that has no Key, such as "kfd.simd_count".
  std::optional<uint64_t> Number(std::string_view name) const {
    return Get(Key<uint64_t>{name});
  }
  std::optional<std::string> Text(std::string_view name) const {
    return Get(Key<std::string>{name});
  }

  // Does nothing if the value is unknown.
  template <typename T>
  void Set(Key<T> key, std::type_identity_t<std::optional<T>> value,
           Basis basis = Basis::kRead, std::string_view source = "") {
    if (value) Put(key.name, {*std::move(value), basis, std::string(source)});
  }
  void SetNumber(std::string_view name, std::optional<uint64_t> value) {
    Set(Key<uint64_t>{name}, value);
  }
  void SetText(std::string_view name, std::optional<std::string> value) {
    Set(Key<std::string>{name}, std::move(value));
  }
  void Put(std::string_view name, Fact fact);

  const Map& all() const { return facts_; }
  Map& all() { return facts_; }

 private:
  Map facts_;
};

// The facts that several backends share. A backend's own start with its name.
namespace fact {

// What to compile for: "gfx90a", "sm_90", "bmg_g21". For an Intel GPU of
// unknown architecture it is the product name.
inline constexpr Key<std::string> kTarget{"target"};
inline constexpr Key<std::string> kProduct{"product"};
inline constexpr Key<std::string> kUuid{"uuid"};  // In the vendor's spelling.
inline constexpr Key<std::string> kUid{"uid"};    // In OpenMP's sense.
// "0000:03:00.0", or "03:00.0" where the domain is unknown. For a partition it
// is the card's.
inline constexpr Key<std::string> kPciAddress{"pci_address"};
inline constexpr Key<uint64_t> kPciDeviceId{"pci_device_id"};
inline constexpr Key<uint64_t> kMemoryBytes{"memory_bytes"};
// AMD's compute units, NVIDIA's multiprocessors, Intel's Xe cores.
inline constexpr Key<uint64_t> kComputeUnits{"compute_units"};
inline constexpr Key<uint64_t> kClockMhz{"clock_mhz"};
inline constexpr Key<uint64_t> kMemoryClockMhz{"memory_clock_mhz"};
inline constexpr Key<uint64_t> kSharedMemoryBytes{"shared_memory_bytes"};
inline constexpr Key<uint64_t> kWavefrontSize{"wavefront_size"};
inline constexpr Key<uint64_t> kNumaNode{"numa_node"};
inline constexpr Key<uint64_t> kPartition{"partition"};  // From 0 on its card.
inline constexpr Key<bool> kIntegrated{"integrated"};
inline constexpr Key<bool> kSramecc{"sramecc"};
inline constexpr Key<bool> kXnack{"xnack"};
inline constexpr Key<bool> kMig{"mig"};

// Whether a compute runtime initialises it, and whether the environment lets a
// program see it.
inline constexpr Key<bool> kUsable{"usable"};
inline constexpr Key<bool> kVisible{"visible"};
// The number under which a program gets it, and the name if that is overridden.
inline constexpr Key<uint64_t> kVisibleIndex{"visible_index"};
inline constexpr Key<std::string> kVisibleTarget{"visible_target"};

inline constexpr Key<uint64_t> kKfdNode{"kfd.node"};
inline constexpr Key<uint64_t> kRenderMinor{"kfd.drm_render_minor"};
// The bound kernel driver; "" if none is.
inline constexpr Key<std::string> kKernelDriver{"pci.driver"};

// Of a runtime. The version is dotted; for CUDA it is the newest CUDA that the
// driver supports.
inline constexpr Key<std::string> kLibraryPath{"library"};
inline constexpr Key<std::string> kVersion{"version"};
inline constexpr Key<uint64_t> kCudaVersion{"cuda_version"};  // 13000 is 13.0.

}  // namespace fact
}  // namespace gputwin

#endif  // GPUTWIN_SRC_DEVICE_FACTS_H_
