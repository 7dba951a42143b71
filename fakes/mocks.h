// GoogleMock mocks of the seams, for tests of how a machine is used.
//
//   const SimulatedHost machine(MachineBuilder().AddGpu("mi300x").Build());
//   MockHost host(machine);
//   EXPECT_CALL(host.mock_files, CheckOpen).Times(0);
//   Detect(host);

#ifndef GPUTWIN_FAKES_MOCKS_H_
#define GPUTWIN_FAKES_MOCKS_H_

#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "src/host/host.h"

namespace gputwin {

class MockFileSystem : public FileSystem {
 public:
  MOCK_METHOD(absl::StatusOr<std::string>, Read, (const std::string&),
              (const, override));
  MOCK_METHOD(absl::StatusOr<std::vector<std::string>>, List,
              (const std::string&), (const, override));
  MOCK_METHOD(absl::StatusOr<std::string>, ReadLink, (const std::string&),
              (const, override));
  MOCK_METHOD(absl::StatusOr<FileInfo>, Stat, (const std::string&),
              (const, override));
  MOCK_METHOD(absl::Status, CheckAccess, (const std::string&),
              (const, override));
  MOCK_METHOD(absl::Status, CheckOpen, (const std::string&), (const, override));
};

class MockLibrary : public Library {
 public:
  MOCK_METHOD(void*, Symbol, (const char*), (const, override));
  MOCK_METHOD(std::vector<std::string>, MappedFiles, (), (const, override));
};

class MockDynamicLoader : public DynamicLoader {
 public:
  MOCK_METHOD(absl::StatusOr<std::vector<std::string>>, Find,
              (std::span<const std::string_view>, bool), (const, override));
  MOCK_METHOD(absl::StatusOr<std::unique_ptr<Library>>, Open,
              (const std::string&), (const, override));
};

class MockEnvironment : public Environment {
 public:
  MOCK_METHOD(absl::StatusOr<Variables>, GetVariables, (std::string_view),
              (const, override));
  MOCK_METHOD(absl::StatusOr<std::string>, OperatingSystem, (),
              (const, override));
  MOCK_METHOD(absl::StatusOr<std::string>, HostName, (), (const, override));
  MOCK_METHOD(absl::StatusOr<User>, CurrentUser, (), (const, override));
  MOCK_METHOD(absl::StatusOr<std::string>, KernelLog, (), (const, override));
};

class MockProbeRunner : public ProbeRunner {
 public:
  MOCK_METHOD(void, Run,
              (std::span<const ProbeRequest>, std::chrono::milliseconds,
               const OnEnd&),
              (const, override));
};

// A host whose seams are nice mocks. By default each answers as `machine` does,
// and probes run on this thread with `mock_loader`.
class MockHost final : public Host {
 public:
  // `machine` must outlive this.
  explicit MockHost(const Host& machine);

  const FileSystem& files() const override { return mock_files; }
  const DynamicLoader& loader() const override { return mock_loader; }
  const Environment& environment() const override { return mock_environment; }
  const ProbeRunner& probes() const override { return mock_probes; }
  Provenance provenance() const override { return machine_.provenance(); }

  testing::NiceMock<MockFileSystem> mock_files;
  testing::NiceMock<MockDynamicLoader> mock_loader;
  testing::NiceMock<MockEnvironment> mock_environment;
  testing::NiceMock<MockProbeRunner> mock_probes;

 private:
  const Host& machine_;
};

}  // namespace gputwin

#endif  // GPUTWIN_FAKES_MOCKS_H_
