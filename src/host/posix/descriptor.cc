#include "src/host/posix/descriptor.h"

#include <poll.h>

#include <cerrno>
#include <span>

#include "src/host/errors.h"

namespace gputwin::posix {

absl::Status LastError() { return OsErrorFromNumber(errno); }

absl::StatusOr<std::string> ReadAll(int descriptor, size_t limit,
                                    bool in_sysfs) {
  std::string bytes;
  // A file of sysfs fits in one page. Each further one costs a fault.
  char page[4096];
  std::string larger;
  std::span<char> buffer = page;
  while (true) {
    const ssize_t size = read(descriptor, buffer.data(), buffer.size());
    if (size == 0) return bytes;
    if (size < 0) {
      if (errno == EINTR) continue;
      return LastError();
    }
    if (bytes.size() + size > limit) return OsError("EFBIG");
    bytes.append(buffer.data(), size);
    if (in_sysfs && bytes.size() < sizeof page) return bytes;
    if (size == sizeof page && larger.empty()) {
      larger.resize(1 << 16);
      buffer = larger;
    }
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
