// A fake runtime as a shared library. It exports all that the real one does.
// Discovery is answered by fakes/runtimes; an Interface says what the other
// functions do.

#ifndef GPUTWIN_FAKES_SHARED_LIBRARY_H_
#define GPUTWIN_FAKES_SHARED_LIBRARY_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/runtimes/api.h"
#include "fakes/shared/dispatch.h"

namespace gputwin::fake {

// Names match with or without a suffix for the default stream ("_ptsz").
struct Interface {
  struct Function {
    template <typename Signature>
    Function(std::string_view name, Signature* function)
        : name(name), address(reinterpret_cast<void*>(function)) {}

    std::string_view name;
    void* address;
  };

  using Functions = std::vector<Function>;

  const Api& api;
  // They come before the Api's. Each list is that of one file.
  std::vector<Functions> functions;
  // These two lists also match later versions ("_v2"). The first functions do
  // nothing, and the second write a new handle through their first argument.
  std::span<const std::string_view> inert = {};
  std::span<const std::string_view> creators = {};
  // What those return. By default, success.
  int (*ready)() = nullptr;
  // What all the remaining functions return.
  int (*otherwise)(std::string_view name) = nullptr;
};

// Each library defines this. It is never destroyed, since programs call their
// runtimes from exit handlers.
const Interface& ThisLibrary();

// The code behind one of the Interface's functions or the Api's, or null. It is
// not traced.
void* FindFunction(std::string_view name);

// The address of one of this library's exports, or null.
void* FindExport(const std::string& name);

// Whether the library's start-up call has been made. No fault applies.
int Started();

// Distinct and never null. Its lowest byte is 0.
Word NewHandle();

// The last status other than success that this thread got.
int& LastError();

// Calls a discovery function from inside the library, faults included.
template <typename Signature, typename... Arguments>
auto Discover(abi::Entry<Signature> entry, Arguments... arguments) {
  return reinterpret_cast<Signature*>(ThisLibrary().api.Find(entry.name))(
      arguments...);
}

// Writes `value` if `status` is success.
template <typename T>
int Give(int status, T* out, std::type_identity_t<T> value) {
  return Reply(nullptr, status,
               ThisLibrary().api.library.refusals.invalid_argument)
      .Write(static_cast<const void*>(out), [&] { *out = value; });
}

// Whether two spellings of a PCI address, with or without a domain, are equal.
bool IsSamePciAddress(const char* a, const char* b);

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_LIBRARY_H_
