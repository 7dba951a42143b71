// Carries the libraries of a snapshot from `gputwin run` to the shared fakes.
// The bytes last for one run, so the format is private and has no versions.

#ifndef GPUTWIN_FAKES_SHARED_CODEC_H_
#define GPUTWIN_FAKES_SHARED_CODEC_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "src/snapshot/snapshot.h"

namespace gputwin::fake {

// Keeps what a fake serves: the listings and the faults. A library with no
// candidates is left out.
std::string EncodeLibraries(const StringMap<LibraryRecord>& libraries);

// The libraries among `ids`. Gives nothing for damaged bytes.
std::optional<StringMap<LibraryRecord>> DecodeLibraries(
    std::string_view bytes, std::span<const std::string_view> ids);

}  // namespace gputwin::fake

#endif  // GPUTWIN_FAKES_SHARED_CODEC_H_
