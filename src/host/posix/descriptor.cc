#include "src/host/posix/descriptor.h"

#include <poll.h>

#include <cerrno>

#include "src/host/errors.h"

namespace gputwin::posix {

absl::Status LastError() { return OsErrorFromNumber(errno); }

absl::StatusOr<std::string> ReadAll(int descriptor, size_t limit) {
  std::string bytes;
  char buffer[16384];
  while (true) {
    const ssize_t size = read(descriptor, buffer, sizeof buffer);
    if (size == 0) return bytes;
    if (size < 0) {
      if (errno == EINTR) continue;
      return LastError();
    }
    if (bytes.size() + size > limit) return OsError("EFBIG");
    bytes.append(buffer, size);
  }
}

absl::Status WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(descriptor, bytes.data(), bytes.size());
    if (size >= 0) {
      bytes.remove_prefix(size);
    } else if (errno == EAGAIN) {  // The caller's pipe does not block.
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return LastError();
    }
  }
  return absl::OkStatus();
}

}  // namespace gputwin::posix
