// The C functions of each fake library: one for each of its rows.

#ifndef GPUTWIN_FAKES_RUNTIMES_API_H_
#define GPUTWIN_FAKES_RUNTIMES_API_H_

#include <span>
#include <type_traits>
#include <vector>

#include "fakes/runtimes/serve_row.h"

namespace gputwin::fake {

struct Api {
  struct Export {
    Export(const char* function, void* code) : name(function), address(code) {}
    template <typename Function>
    Export(abi::Entry<Function> entry, std::type_identity_t<Function*> function)
        : Export(entry.name, reinterpret_cast<void*>(function)) {}

    const char* name;
    void* address;
  };

  // Null if it has no such function.
  void* Find(std::string_view name) const;

  const abi::VendorLibrary& library;
  std::vector<Export> exports;
};

// In the order of abi::Libraries().
std::span<const Api> Apis();
const Api& ApiOf(const abi::VendorLibrary& library);

// The functions that are written by hand, in place of their rows'.
std::vector<Api::Export> HipFunctions();
std::vector<Api::Export> HsaFunctions();
std::vector<Api::Export> NvmlFunctions();
std::vector<Api::Export> LevelZeroFunctions();

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_RUNTIMES_API_H_
