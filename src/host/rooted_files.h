#ifndef GPUTWIN_SRC_HOST_ROOTED_FILES_H_
#define GPUTWIN_SRC_HOST_ROOTED_FILES_H_

#include <memory>
#include <string>

#include "src/host/host.h"

namespace gputwin {

// The files of a recorded machine whose "/" is the folder `root` of `base`.
//
// Links resolve inside the folder, and only regular files are read, so nothing
// in it leads to the machine that holds it. What is missing from it is "not
// recorded", and so are modes, owners and access, which copying does not keep.
// `base` must outlive the result, which is not thread-safe.
std::unique_ptr<FileSystem> NewRootedFileSystem(const FileSystem& base,
                                                std::string root);

// The same for the whole of `base`, which the result owns.
std::unique_ptr<FileSystem> NewRootedFileSystem(
    std::unique_ptr<FileSystem> base);

}  // namespace gputwin

#endif  // GPUTWIN_SRC_HOST_ROOTED_FILES_H_
