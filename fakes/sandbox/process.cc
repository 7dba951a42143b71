#include "fakes/sandbox/process.h"

#include <ftw.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

namespace gputwin::sandbox {
namespace {

void DieOf(int number) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  raise(number);
}

}  // namespace

void ObeyFileModes() {
  for (const int capability : {CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH})
    prctl(PR_CAPBSET_DROP, capability);
}

void ExecCommand(const std::vector<std::string>& command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command)
    words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words.front(), words.data());
}

int Supervise(absl::FunctionRef<int()> start,
              absl::FunctionRef<void()> clean_up) {
  sigset_t awaited;
  sigset_t before;
  sigfillset(&awaited);
  // With these, this process stops when the terminal stops its child.
  for (const int number : {SIGTSTP, SIGTTIN, SIGTTOU})
    sigdelset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  const sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    _exit(start());
  }
  const int error = errno;
  int status = 0;
  while (child > 0 && waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    // What the terminal sends reaches the child by itself.
    if (sigwaitinfo(&awaited, &info) > 0 && info.si_code <= SI_USER)
      kill(child, info.si_signo);
  }
  clean_up();
  errno = error;
  if (child < 0) return -1;
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  DieOf(WTERMSIG(status));
  return 128 + WTERMSIG(status);  // The first process of a container lives on.
}

void RemoveFolder(const std::string& path) {
  nftw(
      path.c_str(),
      [](const char* entry, const struct stat*, int, FTW*) {
        std::remove(entry);
        return 0;
      },
      16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

}  // namespace gputwin::sandbox
