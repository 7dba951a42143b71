// Each backend, asked alone on a simulated machine.

#include "fakes/faults.h"
#include "fakes/machine_builder.h"
#include "fakes/matchers.h"
#include "fakes/mocks.h"
#include "fakes/simulated_host.h"
#include "gtest/gtest.h"
#include "src/abi/hip.h"
#include "src/backends/target_list.h"
#include "src/inventory/inventory.h"

namespace gputwin {
namespace {

using ::testing::AllOf;

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using namespace std::string_literals;

constexpr const char* kNodes = "/sys/devices/virtual/kfd/kfd/topology/nodes/";

Snapshot Machine(std::initializer_list<const char*> gpus,
                 std::initializer_list<const char*> faults = {},
                 HipRuntime hip = HipRuntime::kHip6) {
  MachineBuilder builder;
  for (const char* gpu : gpus) builder.AddGpu(gpu);
  Snapshot machine = builder.SetHipRuntime(hip).Build();
  for (const char* fault : faults)
    EXPECT_EQ(ApplyFault(fault, machine), absl::OkStatus());
  return machine;
}

ProbeResult Ask(const char* backend, Snapshot machine,
                const BackendOptions& options = {}) {
  return Detect(SimulatedHost(std::move(machine)),
                {.source = FindBackend(backend), .backend = options})
      .sources.front();
}

Snapshot WithFiles(const std::string& folder,
                   const StringMap<std::string>& files) {
  Snapshot machine{.closed = true};
  for (const auto& [name, content] : files)
    machine.files[folder + name].content = content;
  return machine;
}

auto Says(const char* code, const char* words) {
  return AllOf(HasCode(code), Field(&Finding::message, HasSubstr(words)));
}

TEST(KfdTest, NodesComeInNumericOrderDespiteGapsAndStrayFiles) {
  const ProbeResult result =
      Ask("kfd",
          WithFiles(kNodes,
                    {{"10/properties", "gfx_target_version 110000\n"},
                     {"2/properties", "gfx_target_version 90010\n"},
                     {"1/properties", "simd_count 0\ngfx_target_version 0\n"},
                     {"3", "stray"},
                     {".DS_Store", ""}}));
  EXPECT_THAT(result.devices,
              ElementsAre(HasTarget("gfx90a"), HasTarget("gfx1100")));
  EXPECT_THAT(result.findings, IsEmpty());
}

TEST(KfdTest, NodesThatARecordingLacksAreWarnedOf) {
  Snapshot machine =
      WithFiles(kNodes, {{"1/name", "aldebaran\n"},
                         {"2/properties", "gfx_target_version 90010\n"},
                         {"5/properties", "gfx_target_version 90010\n"}});
  machine.closed = false;
  machine.partial = true;
  const ProbeResult result = Ask("kfd", machine);
  EXPECT_THAT(result.devices, testing::SizeIs(2));
  EXPECT_THAT(result.findings,
              ElementsAre(Says("not-recorded", "a GPU may be missing"),
                          Says("not-recorded", "no node 3-4")));
  EXPECT_THAT(result.findings,
              testing::Each(Field(&Finding::severity, Severity::kWarning)));
}

TEST(KfdTest, SavedFormsReadAsACleanFile) {
  for (const std::string& text :
       {"gfx_target_version 90402\r\n"s,
        "\xef\xbb\xbfGFX_TARGET_VERSION\t90402"s,
        "\n$ cat properties\ngfx_target_version 90402\n\0\0\0"s}) {
    EXPECT_THAT(Ask("kfd", WithFiles(kNodes, {{"0/properties", text}})).devices,
                ElementsAre(HasTarget("gfx942")));
  }
}

TEST(KfdTest, DeniedNodeDoesNotHideTheNextGpu) {
  const ProbeResult result =
      Ask("kfd", MachineBuilder()
                     .AddGpu("gfx90a", {.denied_by_cgroup = true})
                     .AddGpu("gfx1100")
                     .Build());
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("gfx1100")));
  EXPECT_THAT(result.findings, ElementsAre(Says("kfd-node-unreadable",
                                                "Operation not permitted")));
}

TEST(KfdTest, OldKernelIsAnsweredFromTheDeviceId) {
  const ProbeResult result =
      Ask("kfd",
          WithFiles(kNodes,
                    {{"0/properties",
                      "cpu_cores_count 4\nsimd_count 256\ndevice_id 26720\n"},
                     {"1/properties", "simd_count 256\ndevice_id 1\n"}}));
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("gfx900"), HasTarget("")));
  EXPECT_EQ(result.devices[0].facts.Find("target")->basis, Basis::kInferred);
  EXPECT_THAT(result.findings, ElementsAre(HasCode("kfd-node-unnamed")));
}

TEST(KfdTest, CutVersionIsNoTarget) {
  const ProbeResult result = Ask(
      "kfd", WithFiles(kNodes, {{"0/properties", "gfx_target_version 11000"},
                                {"1/properties", "cpu_cor"}}));
  EXPECT_FALSE(result.NamesGpu());
  EXPECT_THAT(result.findings, ElementsAre(HasCode("kfd-node-unnamed"),
                                           HasCode("kfd-node-malformed")));
}

TEST(KfdTest, CutAddressIsUnknownAndNoOtherAddress) {
  const ProbeResult result =
      Ask("kfd",
          WithFiles(kNodes, {{"1/properties",
                              "gfx_target_version 110000\nlocation_id 76"}}));
  ASSERT_THAT(result.devices, ElementsAre(HasTarget("gfx1100")));
  EXPECT_EQ(result.devices[0].pci_address(), "");
  EXPECT_THAT(result.findings, ElementsAre(HasCode("property-unreadable")));
}

TEST(KfdTest, TouchesNoDeviceNodeAndStartsNoProbe) {
  const SimulatedHost machine(Machine({"mi300x"}));
  MockHost host(machine);
  EXPECT_CALL(host.mock_files, Read(HasSubstr("/topology/"))).Times(2);
  EXPECT_CALL(host.mock_files, CheckOpen).Times(0);
  EXPECT_CALL(host.mock_probes, Run).Times(0);
  EXPECT_THAT(Detect(host).devices, ElementsAre(HasTarget("gfx942")));
}

TEST(HipTest, EveryRuntimeIsReadWithItsOwnLayout) {
  for (const HipRuntime runtime :
       {HipRuntime::kHip5, HipRuntime::kHip6, HipRuntime::kHip7,
        HipRuntime::kHip6NewLayoutEverywhere}) {
    const ProbeResult result =
        Ask("hip", Machine({"mi210", "radeon780m"},
                           {"call-crashes:hipDeviceGet"}, runtime));
    EXPECT_THAT(
        result.devices,
        ElementsAre(
            AllOf(HasTarget("gfx90a"), HasFact(fact::kXnack, false)),
            AllOf(HasTarget("gfx1103"), HasFact(fact::kIntegrated, true))));
    EXPECT_THAT(result.findings, IsEmpty());
  }
}

TEST(HipTest, FallsBackFromAFailingEntryPoint) {
  const ProbeResult result =
      Ask("hip",
          Machine({"mi210"}, {"call-fails:hipGetDevicePropertiesR0600:1",
                              "symbol-missing:hipGetDevicePropertiesR0000"}));
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("gfx90a")));
  EXPECT_THAT(result.findings,
              ElementsAre(Says("runtime-error", "invalid argument (error 1)")));
}

TEST(HipTest, ChosenEntryPointIsTheOnlyOneTried) {
  const ProbeResult result =
      Ask("hip", Machine({"mi210"}, {}, HipRuntime::kHip5),
          {.hip_api_version = HipApiVersion::kR0600});
  EXPECT_FALSE(result.NamesGpu());
  EXPECT_THAT(result.findings, ElementsAre(HasCode("runtime-symbol-missing")));
}

TEST(HipTest, WrongLayoutIsAnErrorAndNoTarget) {
  const ProbeResult result =
      Ask("hip",
          Machine({"mi210", "radeon780m"}, {},
                  HipRuntime::kHip6NewLayoutEverywhere),
          {.hip_api_version = HipApiVersion::kUnversioned});
  EXPECT_FALSE(result.NamesGpu());
  EXPECT_THAT(result.findings, ElementsAre(HasCode("runtime-bad-answer"),
                                           HasCode("runtime-bad-answer")));
}

TEST(HipTest, SurvivesAFarLargerStruct) {
  Snapshot machine = Machine({"mi210"});
  machine.libraries["hip"]
      .listing.devices[0][abi::hip::kPropertiesR0600.name]
      .data.resize(32768, 'x');
  EXPECT_THAT(Ask("hip", machine).devices, ElementsAre(HasTarget("gfx90a")));
}

TEST(HipTest, TraceShowsTheStepsAndTheVersion) {
  EXPECT_THAT(
      Ask("hip", Machine({"mi210"}, {}, HipRuntime::kHip5), {.trace = true})
          .steps,
      testing::IsSupersetOf({"hipRuntimeGetVersion gave 50700000 (HIP 5.7.0)",
                             "hipGetDevicePropertiesR0600 is not exported",
                             "hipGetDeviceProperties returned 0"}));
}

TEST(HsaTest, SpecificIsaWinsWhereverItStands) {
  Snapshot machine = Machine({"mi50"});
  Answers& agent = machine.libraries["hsa"].listing.devices[1];
  std::swap(agent["hsa_isa_get_info_alt:0:NAME"],
            agent["hsa_isa_get_info_alt:1:NAME"]);
  ASSERT_EQ(agent["hsa_isa_get_info_alt:0:NAME"].data,
            "amdgcn-amd-amdhsa--gfx9-generic:sramecc+:xnack-");
  EXPECT_EQ(Ask("hsa", machine).devices.at(0).TargetWithFeatures(),
            "gfx906:sramecc+:xnack-");
}

TEST(CudaTest, TellsAStubAMismatchAndNoDeviceApart) {
  EXPECT_THAT(Ask("cuda", Machine({"h100"}, {"library-stub:cuda"})).findings,
              ElementsAre(HasCode("cuda-stub")));
  EXPECT_THAT(
      Ask("cuda", Machine({"h100"}, {"call-fails:cuInit:803"})).findings,
      ElementsAre(HasCode("driver-mismatch")));
  EXPECT_THAT(
      Ask("cuda", Machine({"h100"}, {"call-fails:cuInit:100"})).findings,
      ElementsAre(HasCode("runtime-no-device")));
}

TEST(CudaTest, FailedLesserQueryIsANoteAndCostsNoGpu) {
  const ProbeResult result =
      Ask("cuda", Machine({"h100"}, {"call-fails:cuDeviceGetName:999"}));
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("sm_90")));
  EXPECT_THAT(result.findings,
              ElementsAre(AllOf(Says("property-unreadable", "unknown error"),
                                Field(&Finding::severity, Severity::kNote))));
}

TEST(CudaTest, MissingLibraryHasItsNameOnThatSystem) {
  for (const auto& [system, name] : {std::pair(System::kLinux, "libcuda"),
                                     {System::kWindows, "nvcuda.dll"}}) {
    EXPECT_THAT(
        Ask("cuda", MachineBuilder().SetSystem(system).Build()).findings,
        ElementsAre(Field(&Finding::subject, name)));
  }
}

TEST(CudaTest, CrashNamesTheCall) {
  EXPECT_THAT(
      Ask("cuda", Machine({"h100"}, {"call-crashes:cuDeviceGetCount"}))
          .findings,
      ElementsAre(Says("runtime-crashed", "SIGSEGV in cuDeviceGetCount")));
}

TEST(CudaTest, PassesOverACandidateThatDoesNotLoad) {
  Snapshot machine = Machine({"b200"});
  LibraryRecord& cuda = machine.libraries["cuda"];
  cuda.candidates.insert(cuda.candidates.begin(), "/lib32/libcuda.so.1");
  cuda.load_errors["/lib32/libcuda.so.1"] = "wrong ELF class: ELFCLASS32";
  cuda.printed = "banner\n";
  const ProbeResult result = Ask("cuda", machine);
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("sm_100")));
  EXPECT_THAT(result.findings, ElementsAre(HasCode("runtime-load-failed"),
                                           Says("runtime-printed", "banner")));
}

TEST(LevelZeroTest, WorksWithOldAndNewLoaders) {
  for (const char* fault :
       {"symbol-missing:zeInitDrivers", "call-fails:zeInitDrivers",
        "symbol-missing:zeInit"}) {
    EXPECT_THAT(
        Ask("level_zero", Machine({"b580", "max1100"}, {fault})).devices,
        ElementsAre(HasTarget("bmg_g21"), HasTarget("pvc")))
        << fault;
  }
}

TEST(LevelZeroTest, ProductNameStandsInForAnUnknownVersion) {
  Snapshot machine = Machine({"a770"});
  machine.libraries["level_zero"].listing.devices[0].erase(
      "zeDeviceGetProperties:ipVersion");
  EXPECT_THAT(Ask("level_zero", machine).devices,
              ElementsAre(HasTarget("Intel(R) Arc(TM) A770 Graphics")));
}

TEST(PciTest, ListsOnlyGpus) {
  const auto event = [](const char* pci_class, const char* id) {
    return "PCI_CLASS="s + pci_class + "\nPCI_ID=" + id + "\n";
  };
  const ProbeResult result = Ask(
      "pci",
      WithFiles("/sys/bus/pci/devices/0000:",
                {{"00:0b.0/uevent", event("120000", "8086:7D1D")},  // An NPU.
                 {"01:00.0/uevent", event("30000", "10DE:2704")},
                 {"01:00.1/uevent", event("40300", "10DE:22BB")},  // Audio.
                 {"02:00.0/uevent", event("30000", "1A03:2000")},  // A BMC.
                 {"03:00.0/uevent", event("120000", "1002:75A0")}}));
  EXPECT_THAT(result.devices,
              ElementsAre(HasTarget("gfx950"), HasTarget("sm_89")));
}

TEST(PciTest, DiscoveredVersionNamesAChipWithAnUnknownId) {
  const ProbeResult result =
      Ask("pci", WithFiles("/sys/bus/pci/devices/0000:03:00.0/",
                           {{"uevent", "PCI_CLASS=30000\nPCI_ID=1002:FFF0\n"},
                            {"ip_discovery/die/0/11/0/major", "11\n"},
                            {"ip_discovery/die/0/11/0/minor", "0\n"},
                            {"ip_discovery/die/0/11/0/revision", "1\n"}}));
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("gfx1103")));
}

TEST(TargetListTest, SavedFormsReadAsACleanList) {
  for (const std::string& text :
       {"gfx000\ngfx90a\ngfx11-generic\n"s,
        "\xef\xbb\xbfgfx90a:xnack-\r\n\r\n# two\r\n  GFX11-generic # last"s}) {
    const ProbeResult result = ParseTargetList(text, "t.lst");
    EXPECT_THAT(result.devices,
                ElementsAre(HasTarget("gfx90a"), HasTarget("gfx11-generic")));
    EXPECT_THAT(result.findings, IsEmpty());
  }
}

TEST(TargetListTest, LineMayHoldSeveralTargets) {
  for (const char* text :
       {"gfx90a;gfx942", "gfx000 gfx90a, gfx942 # gfx908\n",
        "\"gfx90a:sramecc+:xnack-;gfx942:xnack+\"\n", "gfx90a and gfx942\n"}) {
    const ProbeResult result = ParseTargetList(text, "t.lst");
    EXPECT_THAT(result.devices,
                ElementsAre(HasTarget("gfx90a"), HasTarget("gfx942")));
    EXPECT_THAT(result.findings, IsEmpty());
  }
  EXPECT_THAT(ParseTargetList("gfx90a;gfx9;sm_90", "t.lst").findings,
              ElementsAre(Says("target-list-unknown", "gfx9"),
                          Says("target-list-unknown", "sm_90")));
}

TEST(TargetListTest, UnknownTargetIsNamedWithItsLine) {
  const ProbeResult result =
      ParseTargetList("\r\ngfx1399\r\nsm_90\r\n", "t.lst");
  EXPECT_THAT(result.devices, ElementsAre(HasTarget("gfx1399")));
  EXPECT_THAT(result.findings,
              ElementsAre(Field(&Finding::subject, "t.lst:2"),
                          Field(&Finding::subject, "t.lst:3")));
}

}  // namespace
}  // namespace gputwin
