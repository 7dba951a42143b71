#include "absl/strings/ascii.h"
#include "src/host/errors.h"
#include "src/host/windows/seams.h"
#include "src/host/windows/win32.h"

namespace gputwin::windows {

absl::StatusOr<Variables> ProcessEnvironment::GetVariables(
    std::string_view prefix) const {
  wchar_t* block = GetEnvironmentStringsW();
  if (block == nullptr) return LastError();
  Variables variables;
  for (const wchar_t* entry = block; *entry != 0; entry += wcslen(entry) + 1) {
    const std::string text = Narrow(entry);
    const size_t equals = text.find('=', 1);  // A name may start with one.
    std::string name = absl::AsciiStrToUpper(text.substr(0, equals));
    if (name.starts_with(prefix) && equals != std::string::npos)
      variables.emplace(std::move(name), text.substr(equals + 1));
  }
  FreeEnvironmentStringsW(block);
  return variables;
}

absl::StatusOr<std::string> ProcessEnvironment::OperatingSystem() const {
  return "windows";
}

absl::StatusOr<std::string> ProcessEnvironment::HostName() const {
  return Narrow(Filled([](wchar_t* buffer, DWORD size) {
    return GetComputerNameExW(ComputerNameDnsHostname, buffer, &size) ? size
                                                                      : 0;
  }));
}

// Windows has no numeric ids, and a user's groups do not guard a GPU.
absl::StatusOr<User> ProcessEnvironment::CurrentUser() const {
  return User{.name = Narrow(Filled([](wchar_t* buffer, DWORD size) {
                return GetUserNameW(buffer, &size) ? size - 1 : 0;
              }))};
}

absl::StatusOr<std::string> ProcessEnvironment::KernelLog() const {
  return OsError("ENOSYS");
}

}  // namespace gputwin::windows
