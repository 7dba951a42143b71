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

#include "src/base/fact_keys.h"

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

}  // namespace gputwin

#endif  // GPUTWIN_SRC_DEVICE_FACTS_H_
