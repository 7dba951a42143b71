#include "fakes/sandbox/jobs.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <optional>

namespace gputwin::sandbox {
namespace {

// Null before glibc 2.34, where libpthread would slow every start down.
#define GPUTWIN_IF_LOADED(name) \
  reinterpret_cast<decltype(&(name))>(dlsym(RTLD_DEFAULT, #name))

// With its first thread, glibc catches and unblocks a signal of its own. The
// command is to inherit what this process did, and only system calls reach it.
class SignalKeeper {
 public:
  SignalKeeper() {
    syscall(SYS_rt_sigaction, kSetIdSignal, nullptr, action_, sizeof mask_);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, nullptr, &mask_, sizeof mask_);
  }
  SignalKeeper(const SignalKeeper&) = delete;
  SignalKeeper& operator=(const SignalKeeper&) = delete;
  ~SignalKeeper() {
    syscall(SYS_rt_sigaction, kSetIdSignal, action_, nullptr, sizeof mask_);
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask_, nullptr, sizeof mask_);
  }

 private:
  static constexpr int kSetIdSignal = 33;

  uint64_t action_[4] = {};  // The kernel's struct sigaction.
  uint64_t mask_ = 0;
};

struct Worker {
  void TakeJobs() {
    for (size_t job = next_job++; job < jobs.size(); job = next_job++)
      jobs[job](tree);
  }

  const Jobs& jobs;
  std::atomic<size_t>& next_job;
  Tree& tree;
};

// A scheduler may leave so short a task on the processor that started it.
std::optional<pthread_t> StartOnAnotherProcessor(Worker& worker) {
  const auto create = GPUTWIN_IF_LOADED(pthread_create);
  const auto place = GPUTWIN_IF_LOADED(pthread_attr_setaffinity_np);
  cpu_set_t others;
  pthread_attr_t attributes;
  if (create == nullptr || place == nullptr ||
      sched_getaffinity(0, sizeof others, &others) != 0 ||
      CPU_COUNT(&others) < 2 || pthread_attr_init(&attributes) != 0) {
    return std::nullopt;
  }
  CPU_CLR(sched_getcpu(), &others);
  place(&attributes, sizeof others, &others);
  const auto work = [](void* own) -> void* {
    static_cast<Worker*>(own)->TakeJobs();
    return nullptr;
  };
  pthread_t thread{};
  const int error = create(&thread, &attributes, work, &worker);
  pthread_attr_destroy(&attributes);
  return error == 0 ? std::optional(thread) : std::nullopt;
}

}  // namespace

absl::Status RunJobs(const Jobs& jobs, Tree& tree,
                     absl::FunctionRef<absl::Status()> own_work) {
  const SignalKeeper keeper;
  std::atomic<size_t> next_job = 0;
  Tree branch = tree.Branch();
  Worker helper{jobs, next_job, branch};
  const std::optional<pthread_t> thread = StartOnAnotherProcessor(helper);
  absl::Status status = own_work();
  Worker{jobs, next_job, tree}.TakeJobs();
  if (thread) GPUTWIN_IF_LOADED(pthread_join)(*thread, nullptr);
  tree.Merge(branch);
  status.Update(tree.status());
  return status;
}

}  // namespace gputwin::sandbox
