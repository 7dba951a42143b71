#include "src/host/windows/probe_child.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "src/base/text.h"
#include "src/host/windows/seams.h"

namespace gputwin::windows {
namespace {

// A child is started as: PROGRAM --internal-probe NAME SECTION_HANDLE
constexpr std::string_view kChildFlag = "--internal-probe";
constexpr size_t kMaxPrinted = 2048;
constexpr DWORD kAborted = 0x40000015;  // STATUS_FATAL_APP_EXIT

// Holds the options until the child has read them, and then the result.
struct Shared {
  void Add(std::string_view more) {
    if (more.size() > sizeof bytes - size) abort();
    std::ranges::copy(more, bytes + size);
    size += more.size();
  }
  std::string Contents() const {
    return {bytes, std::min<size_t>(size, sizeof bytes)};
  }

  std::atomic<bool> started;
  std::atomic<bool> finished;
  std::atomic<size_t> size;
  char bytes[32 << 20];
};

// A crash gets the number of the Linux signal for the same fault.
ProbeOutcome OutcomeOfExit(DWORD code) {
  constexpr std::pair<DWORD, int> kSignals[] = {
      {STATUS_ILLEGAL_INSTRUCTION, 4},
      {STATUS_PRIVILEGED_INSTRUCTION, 4},
      {STATUS_BREAKPOINT, 5},
      {kAborted, 6},
      {STATUS_STACK_BUFFER_OVERRUN, 6},  // How the UCRT aborts.
      {0xC0000374, 6},                   // STATUS_HEAP_CORRUPTION
      {0xE06D7363, 6},                   // An uncaught exception of MSVC.
      {STATUS_IN_PAGE_ERROR, 7},
      {STATUS_DATATYPE_MISALIGNMENT, 7},
      {STATUS_INTEGER_DIVIDE_BY_ZERO, 8},
      {STATUS_INTEGER_OVERFLOW, 8},
      {STATUS_FLOAT_DIVIDE_BY_ZERO, 8},
      {STATUS_ACCESS_VIOLATION, 11},
      {STATUS_STACK_OVERFLOW, 11}};
  for (const auto& [status, signal] : kSignals) {
    if (status == code) return {ProbeOutcome::Ending::kCrashed, signal};
  }
  if (code >> 28 == 0xC) return {ProbeOutcome::Ending::kCrashed, 0};
  return {ProbeOutcome::Ending::kExited, static_cast<int32_t>(code)};
}

std::wstring EnvironmentBlock(std::span<const std::string_view> cleared) {
  std::string block;
  for (const auto& [name, value] :
       ProcessEnvironment().GetVariables("").value_or(Variables())) {
    if (std::ranges::none_of(cleared, [&name](auto prefix) {
          return name.starts_with(prefix);
        })) {
      block += Cat(name, "=", value) + '\0';
    }
  }
  return Wide(block + '\0');
}

// Runs no exit handler of any library.
[[noreturn]] void EndNow(DWORD code) {
  TerminateProcess(GetCurrentProcess(), code);
  _Exit(static_cast<int>(code));
}

// Makes a crash quick and plain: no dialog, no debugger, no report.
void ResetCrashHandling() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX |
               SEM_NOOPENFILEERRORBOX);
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* fault) -> LONG {
    EndNow(fault->ExceptionRecord->ExceptionCode);
  });
  signal(SIGABRT, [](int) { EndNow(kAborted); });
}

}  // namespace

bool ProbeChild::Start(const ProbeRequest& request) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  const Handle section(CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited,
                                          PAGE_READWRITE, 0, sizeof(Shared),
                                          nullptr));
  if (!section) return false;
  shared_.reset(MapViewOfFile(section.get(), FILE_MAP_WRITE, 0, 0, 0));
  HANDLE reader = nullptr;
  HANDLE writer = nullptr;
  if (!shared_ || !CreatePipe(&reader, &writer, &inherited, 1 << 20))
    return false;
  pipe_.reset(reader);
  const Handle output(writer);
  static_cast<Shared*>(shared_.get())->Add(request.options);
  return Spawn(request, section.get(), output.get());
}

bool ProbeChild::Spawn(const ProbeRequest& request, HANDLE section,
                       HANDLE output) {
  // The child gets these handles and no others. A caller such as clang waits
  // for its pipes to close, and must not wait for a hung driver.
  HANDLE handles[] = {section, output};
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  STARTUPINFOEXW startup{
      .StartupInfo = {.cb = sizeof startup,
                      .dwFlags = STARTF_USESTDHANDLES,
                      .hStdOutput = output,
                      .hStdError = output},
      .lpAttributeList =
          reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0,
                                         &size) ||
      !UpdateProcThreadAttribute(
          startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
          static_cast<void*>(handles), sizeof handles, nullptr, nullptr)) {
    return false;
  }

  std::wstring command =
      Wide(Cat("gputwin ", kChildFlag, " ", request.probe.name, " ",
               reinterpret_cast<uintptr_t>(section)));
  PROCESS_INFORMATION started{};
  // In the system folder, not even a relative entry of PATH leads to the user's
  // current folder.
  const bool created = CreateProcessW(
      ModulePath(nullptr).c_str(), command.data(), nullptr, nullptr, TRUE,
      CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | DETACHED_PROCESS |
          EXTENDED_STARTUPINFO_PRESENT,
      EnvironmentBlock(request.cleared_variables).data(),
      SystemFolder().c_str(), &startup.StartupInfo, &started);
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!created) return false;
  process_.reset(started.hProcess);
  const Handle thread(started.hThread);

  // The job ends the child even if this process is killed.
  job_.reset(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation,
                          &limits, sizeof limits);
  AssignProcessToJobObject(job_.get(), process());
  ResumeThread(thread.get());
  return true;
}

ProbeChild::~ProbeChild() {
  if (process_) TerminateProcess(process(), 1);
}

void ProbeChild::ReadPrinted() {
  DWORD waiting = 0;
  if (!PeekNamedPipe(pipe_.get(), nullptr, 0, nullptr, &waiting, nullptr) ||
      waiting == 0) {
    return;
  }
  std::string text(waiting, '\0');
  if (ReadFile(pipe_.get(), text.data(), waiting, &waiting, nullptr)) {
    printed_.append(text, 0,
                    std::min<size_t>(waiting, kMaxPrinted - printed_.size()));
  }
}

std::optional<ProbeOutcome> ProbeChild::Check(bool out_of_time) {
  const Shared& shared = *static_cast<Shared*>(shared_.get());
  const bool ended = WaitForSingleObject(process(), 0) == WAIT_OBJECT_0;
  const bool finished = shared.finished;
  ReadPrinted();
  if (!finished && !ended && !out_of_time) return std::nullopt;
  ProbeOutcome outcome{finished ? ProbeOutcome::Ending::kFinished
                                : ProbeOutcome::Ending::kHung};
  if (DWORD code = 0;
      !finished && ended && GetExitCodeProcess(process(), &code)) {
    outcome = OutcomeOfExit(code);
  }
  if (shared.started) outcome.bytes = shared.Contents();
  outcome.printed = std::move(printed_);
  return outcome;
}

void ServeProbeIfAsked(std::span<const std::string> words,
                       std::span<const Probe> probes) {
  if (words.size() != 4 || words[1] != kChildFlag) return;
  const auto probe = std::ranges::find(probes, words[2], &Probe::name);
  struct Writer final : ProbeOutput {
    void Write(std::string_view bytes) override { shared->Add(bytes); }
    Shared* shared;
  } writer;
  writer.shared = static_cast<Shared*>(
      MapViewOfFile(reinterpret_cast<HANDLE>(ParseNumber(words[3]).value_or(0)),
                    FILE_MAP_WRITE, 0, 0, sizeof(Shared)));
  if (probe == probes.end() || writer.shared == nullptr) return;

  ResetCrashHandling();
  const std::string options = writer.shared->Contents();
  writer.shared->size = 0;
  writer.shared->started = true;
  probe->run(Loader(), options, writer);
  fflush(nullptr);
  writer.shared->finished = true;
  EndNow(0);
}

}  // namespace gputwin::windows
