#ifndef GPUTWIN_SRC_HOST_POSIX_HWCAPS_H_
#define GPUTWIN_SRC_HOST_POSIX_HWCAPS_H_

#include <span>
#include <string_view>

namespace gputwin::posix {

// The folders below "glibc-hwcaps" that ld.so searches on this machine, best
// first, such as "x86-64-v3". There are none before glibc 2.33.
std::span<const std::string_view> SupportedHwcaps();

}  // namespace gputwin::posix

#endif  // GPUTWIN_SRC_HOST_POSIX_HWCAPS_H_
