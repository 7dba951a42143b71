#include "src/check/binary.h"

#include <gtest/gtest.h>

#include "fakes/machine_builder.h"
#include "fakes/simulated_host.h"
#include "src/base/text.h"
#include "src/check/test_binaries.h"

namespace gputwin {
namespace {

constexpr char kHip[] = "libamdhip64.so.6";

TEST(CudaToolkitOfTest, RuntimeWinsOverPtx) {
  EXPECT_EQ(
      CudaToolkitOf(ProgramOf(Ptx("compute_80", {8, 4}), {"libcudart.so.13"})),
      13);
  EXPECT_EQ(CudaToolkitOf(ProgramOf(Ptx("compute_80", {8, 4}))), 12);
  EXPECT_EQ(CudaToolkitOf(ProgramOf(Cubin("sm_80"))), 0);
}

TEST(FindInstalledLibraryTest, TellsWhetherTheVariableLeadsThere) {
  MachineBuilder builder = MachineBuilder().AddGpu("mi210");
  const LibraryLocation found =
      FindInstalledLibrary(SimulatedHost(builder.Build()), kHip);
  EXPECT_EQ(BaseName(found.path), kHip);
  EXPECT_EQ(found.step, SearchStep::kSystem);
  builder.SetVariable("LD_LIBRARY_PATH", Cat("/x:", DirName(found.path)));
  EXPECT_EQ(FindInstalledLibrary(SimulatedHost(builder.Build()), kHip).step,
            SearchStep::kLibraryPath);
}

TEST(FindInstalledLibraryTest, CudaRuntimeIsNeverSurelyMissing) {
  const SimulatedHost host(MachineBuilder().AddGpu("t4").Build());
  EXPECT_TRUE(FindInstalledLibrary(host, kHip).is_surely_missing);
  EXPECT_FALSE(FindInstalledLibrary(host, "libcudart.so.12").is_surely_missing);
}

TEST(FindLoadedLibraryTest, FollowsTheLoadersOrder) {
  const SimulatedHost host({.files = {{Cat("/home/app/lib/", kHip), {}}}});
  const LibraryLocation on_variable{"/opt/hip.so", SearchStep::kLibraryPath};
  Binary app = ProgramOf(AmdCode("gfx90a"), {kHip});
  app.files = &host.files();
  app.dependencies.rpath = {"$ORIGIN/lib"};
  EXPECT_EQ(FindLoadedLibrary(app, kHip, on_variable).path,
            Cat("/home/app/lib/", kHip));
  app.dependencies.runpath = {"${ORIGIN}/lib"};  // It turns the RPATH off.
  EXPECT_EQ(FindLoadedLibrary(app, kHip, on_variable).path, "/opt/hip.so");
  EXPECT_EQ(FindLoadedLibrary(app, kHip, {"/usr/lib/hip.so"}).step,
            SearchStep::kRunpath);
}

}  // namespace
}  // namespace gputwin
