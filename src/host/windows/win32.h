// Handles, text and errors of the Windows API. The rest of gputwin sees UTF-8
// and errno names only.

#ifndef GPUTWIN_SRC_HOST_WINDOWS_WIN32_H_
#define GPUTWIN_SRC_HOST_WINDOWS_WIN32_H_

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace gputwin::windows {

template <auto kRelease>
struct Releaser {
  void operator()(void* resource) const { kRelease(resource); }
};

using Handle = std::unique_ptr<void, Releaser<CloseHandle>>;
using View = std::unique_ptr<void, Releaser<UnmapViewOfFile>>;

std::wstring Wide(std::string_view text);
std::string Narrow(std::wstring_view text);

// Calls a function that fills (buffer, capacity) and returns the length. Empty
// if it fails.
template <typename Fill>
std::wstring Filled(Fill fill) {
  constexpr DWORD kLongestPath = 32768;
  std::wstring text(kLongestPath, L'\0');
  const DWORD length = fill(text.data(), kLongestPath);
  return text.substr(0, length < kLongestPath ? length : 0);
}

// The absolute form of a path, which may pass MAX_PATH.
std::wstring NativePath(const std::string& path);
// Null stands for the executable.
std::wstring ModulePath(HMODULE module);
std::wstring SystemFolder();

// The nearest errno value and error to GetLastError().
int LastErrorNumber();
absl::Status LastError();

// Opens a file or a folder, and leaves others free to use it. Null on failure.
Handle OpenExisting(const std::string& path, DWORD access, DWORD flags = 0);
// As OpenExisting, but a folder gives EISDIR.
absl::StatusOr<Handle> OpenToRead(const std::string& path);
// More than `limit` bytes give EFBIG.
absl::StatusOr<std::string> ReadAll(HANDLE file, size_t limit);

}  // namespace gputwin::windows

#endif  // GPUTWIN_SRC_HOST_WINDOWS_WIN32_H_
