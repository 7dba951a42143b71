// Makes a shared fake lack the functions that the recorded library lacked.

#ifndef GPUTWIN_FAKES_SANDBOX_REMOVE_SYMBOLS_H_
#define GPUTWIN_FAKES_SANDBOX_REMOVE_SYMBOLS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gputwin::sandbox {

// A copy of a 64-bit ELF library in which neither the loader nor a linker finds
// `names`. Nothing if it exports none of them.
std::optional<std::string> RemoveSymbols(
    std::string_view library, std::span<const std::string_view> names);

}  // namespace gputwin::sandbox

#endif  // GPUTWIN_FAKES_SANDBOX_REMOVE_SYMBOLS_H_
