#ifndef GPUTWIN_SRC_HOST_POSIX_LIBRARY_SEARCH_H_
#define GPUTWIN_SRC_HOST_POSIX_LIBRARY_SEARCH_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gputwin::posix {

// Looks where DynamicLoader::Find does, but leaves nothing out: a file with
// several paths is listed under each, and a bare name beside a versioned one.
std::vector<std::string> EveryPathOfLibrary(
    std::span<const std::string_view> names, bool part_of_rocm);

}  // namespace gputwin::posix

#endif  // GPUTWIN_SRC_HOST_POSIX_LIBRARY_SEARCH_H_
