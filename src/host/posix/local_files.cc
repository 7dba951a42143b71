#include "src/host/local_files.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "src/host/errors.h"
#include "src/host/posix/descriptor.h"
#include "src/host/posix/seams.h"
#include "src/host/text.h"

namespace gputwin {
namespace {

using posix::Descriptor;
using posix::LastError;

class Mapping final : public MappedFile {
 public:
  Mapping(void* start, size_t size) : start_(start), size_(size) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() override {
    if (size_ > 0) munmap(start_, size_);
  }

  std::string_view bytes() const override {
    return {static_cast<const char*>(start_), size_};
  }

 private:
  void* start_;
  size_t size_;
};

// Turns the signals that a write can raise into errors, for the whole process.
absl::Status WriteWithoutSignals(int descriptor, std::string_view bytes) {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  return posix::WriteAll(descriptor, bytes);
}

absl::Status WriteAndSync(const Descriptor& file, std::string_view bytes) {
  if (!file.is_open()) return LastError();
  absl::Status status = WriteWithoutSignals(file.get(), bytes);
  if (status.ok() && fsync(file.get()) != 0 && errno != EINVAL)
    return LastError();
  return status;
}

// Writes a file that gets its name only once it is whole, so that not even a
// kill leaves a part behind. Where the file system cannot do that, it writes
// under the name directly.
absl::Status WriteNewFile(const std::string& path, std::string_view bytes,
                          mode_t mode) {
  const std::string folder =
      Contains(path, "/") ? Cat(DirName(path), "/") : ".";
  const Descriptor unnamed(
      open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (unnamed.is_open()) {
    if (absl::Status status = WriteAndSync(unnamed, bytes); !status.ok())
      return status;
    const std::string self = Cat("/proc/self/fd/", unnamed.get());
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(),
               AT_SYMLINK_FOLLOW) == 0) {
      return absl::OkStatus();
    }
  }
  return WriteAndSync(
      Descriptor(
          open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)),
      bytes);
}

int DescriptorOf(Stream stream) {
  return stream == Stream::kOutput ? STDOUT_FILENO : STDERR_FILENO;
}

}  // namespace

const FileSystem& LocalFiles() {
  static const posix::Files files;
  return files;
}

absl::StatusOr<std::unique_ptr<MappedFile>> MapFile(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file.is_open() || fstat(file.get(), &status) != 0) return LastError();
  if (S_ISDIR(status.st_mode)) return OsError("EISDIR");
  if (!S_ISREG(status.st_mode))
    return absl::InvalidArgumentError("not a regular file");
  void* start = status.st_size == 0 ? nullptr
                                    : mmap(nullptr, status.st_size, PROT_READ,
                                           MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) return LastError();
  return std::make_unique<Mapping>(start, status.st_size);
}

absl::StatusOr<std::string> ReadLocalFile(const std::string& path,
                                          size_t limit) {
  if (path == "-") return posix::ReadAll(STDIN_FILENO, limit);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || fstat(file.get(), &status) != 0) return LastError();
  if (static_cast<size_t>(status.st_size) > limit) return OsError("EFBIG");
  return posix::ReadAll(file.get(), limit);
}

absl::Status WriteFileAtomically(const std::string& path,
                                 std::string_view bytes) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    return WriteAndSync(Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC)),
                        bytes);
  }
  char real[PATH_MAX];  // A link keeps pointing to the file.
  const std::string target =
      exists && realpath(path.c_str(), real) != nullptr ? real : path;
  const std::string temporary = Cat(target, ".", getpid(), ".part");
  absl::Status written =
      WriteNewFile(temporary, bytes, exists ? status.st_mode & 0777 : 0666);
  if (written.ok() && rename(temporary.c_str(), target.c_str()) != 0)
    written = LastError();
  if (!written.ok()) unlink(temporary.c_str());
  return written;
}

absl::Status WriteStream(Stream stream, std::string_view bytes) {
  return bytes.empty() ? absl::OkStatus()
                       : WriteWithoutSignals(DescriptorOf(stream), bytes);
}

bool IsTerminal(Stream stream) { return isatty(DescriptorOf(stream)) == 1; }

void EnterUsersDirectory() {
  // Bazel starts a program inside its runfiles. Any other program that merely
  // inherits the variable is where its caller wants it.
  const char* folder = getenv("BUILD_WORKING_DIRECTORY");
  char current[PATH_MAX];
  if (folder != nullptr && getcwd(current, sizeof current) != nullptr &&
      Contains(current, ".runfiles/") && chdir(folder) == 0) {
    setenv("PWD", folder, 1);
  }
}

absl::StatusOr<std::string> ExecutablePath() {
  return LocalFiles().ReadLink("/proc/self/exe");
}

absl::StatusOr<std::string> InvokedPath() {
  const auto* path = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  if (path == nullptr) return LastError();
  return Contains(path, "/") ? path : Cat("./", path);
}

}  // namespace gputwin
