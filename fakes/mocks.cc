#include "fakes/mocks.h"

#include "fakes/in_process.h"

namespace gputwin {

MockHost::MockHost(const Host& machine) : machine_(machine) {
  using testing::Invoke;
  const FileSystem* files = &machine.files();
  ON_CALL(mock_files, Read).WillByDefault(Invoke(files, &FileSystem::Read));
  ON_CALL(mock_files, List).WillByDefault(Invoke(files, &FileSystem::List));
  ON_CALL(mock_files, ReadLink)
      .WillByDefault(Invoke(files, &FileSystem::ReadLink));
  ON_CALL(mock_files, Stat).WillByDefault(Invoke(files, &FileSystem::Stat));
  ON_CALL(mock_files, CheckAccess)
      .WillByDefault(Invoke(files, &FileSystem::CheckAccess));
  ON_CALL(mock_files, CheckOpen)
      .WillByDefault(Invoke(files, &FileSystem::CheckOpen));

  ON_CALL(mock_loader, Find)
      .WillByDefault(Invoke(&machine.loader(), &DynamicLoader::Find));
  ON_CALL(mock_loader, Open)
      .WillByDefault(Invoke(&machine.loader(), &DynamicLoader::Open));

  const Environment* environment = &machine.environment();
  ON_CALL(mock_environment, GetVariables)
      .WillByDefault(Invoke(environment, &Environment::GetVariables));
  ON_CALL(mock_environment, OperatingSystem)
      .WillByDefault(Invoke(environment, &Environment::OperatingSystem));
  ON_CALL(mock_environment, HostName)
      .WillByDefault(Invoke(environment, &Environment::HostName));
  ON_CALL(mock_environment, CurrentUser)
      .WillByDefault(Invoke(environment, &Environment::CurrentUser));
  ON_CALL(mock_environment, KernelLog)
      .WillByDefault(Invoke(environment, &Environment::KernelLog));

  ON_CALL(mock_probes, Run)
      .WillByDefault([this](auto requests, auto timeout,
                            const ProbeRunner::OnEnd& on_end) {
        InProcessRunner([this](const ProbeRequest& request) {
          return RunInProcess(request, mock_loader);
        }).Run(requests, timeout, on_end);
      });
}

}  // namespace gputwin
